import { quantiles } from '../stats/quantiles';
import { lumaAt, type Heat, type Picture, type Size } from './picture';
import { stridesOf, type Layout } from './prepare';
import type { Superpixels } from './superpixels';

/** A value for each number of the model's input, added up over each pixel's channels. */
export function heatOfInput(input: Float32Array, { width, height }: Size, layout: Layout): Heat {
  const values = new Float64Array(width * height);
  const stride = stridesOf(layout, values.length);
  for (let channel = 0; channel < layout.channels; channel++)
    for (let pixel = 0; pixel < values.length; pixel++)
      values[pixel] += input[pixel * stride.pixel + channel * stride.channel];
  return { width, height, values };
}

/** Each superpixel's value at every one of its pixels. */
export const heatOfParts = (
  ofParts: ArrayLike<number>,
  { width, height }: Size,
  { labels }: Superpixels,
): Heat => ({
  width,
  height,
  values: new Float64Array(labels.length).map((_, pixel) => ofParts[labels[pixel]]),
});

export function meansByPart({ values }: Heat, { count, labels }: Superpixels): Float64Array {
  const [sums, sizes] = [new Float64Array(count), new Float64Array(count)];
  labels.forEach((part, pixel) => {
    sums[part] += values[pixel];
    sizes[part]++;
  });
  return sums.map((sum, part) => sum / sizes[part]);
}

/** The mean of each cell of a coarser grid. */
export function pooled(heat: Heat, { width, height }: Size): Heat {
  const labels = new Int32Array(heat.values.length);
  for (let y = 0; y < heat.height; y++) {
    const row = Math.floor(((y + 0.5) * height) / heat.height);
    for (let x = 0; x < heat.width; x++)
      labels[y * heat.width + x] = row * width + Math.floor(((x + 0.5) * width) / heat.width);
  }
  return { width, height, values: meansByPart(heat, { count: width * height, labels }) };
}

/** Bilinear, between the centres of the cells. */
export function stretched(heat: Heat, { width, height }: Size): Heat {
  const between = (at: number, from: number, to: number) => {
    const position = Math.max(0, ((at + 0.5) * from) / to - 0.5);
    return {
      before: Math.floor(position),
      after: Math.min(from - 1, Math.ceil(position)),
      share: position % 1,
    };
  };
  const columns = Array.from({ length: width }, (_, x) => between(x, heat.width, width));
  const along = (row: number, { before, after, share }: (typeof columns)[number]) =>
    (1 - share) * heat.values[row * heat.width + before] + share * heat.values[row * heat.width + after];
  const values = new Float64Array(width * height);
  for (let y = 0; y < height; y++) {
    const { before, after, share } = between(y, heat.height, height);
    for (let x = 0; x < width; x++)
      values[y * width + x] = (1 - share) * along(before, columns[x]) + share * along(after, columns[x]);
  }
  return { width, height, values };
}

/** Of all the heat, of either sign, the share that lies in one region. */
export interface RegionShares {
  readonly positive: number;
  readonly negative: number;
}

/** The nine regions, in reading order. Empty where there is no heat at all. */
export function regionShares({ width, height, values }: Heat): RegionShares[] {
  const regions = Array.from({ length: 9 }, () => ({ positive: 0, negative: 0 }));
  const third = (at: number, length: number) => Math.floor((3 * (at + 0.5)) / length);
  let total = 0;
  for (let pixel = 0; pixel < values.length; pixel++) {
    const region = regions[3 * third(Math.floor(pixel / width), height) + third(pixel % width, width)];
    if (values[pixel] > 0) region.positive += values[pixel];
    else region.negative -= values[pixel];
    total += Math.abs(values[pixel]);
  }
  if (total === 0) return [];
  return regions.map(({ positive, negative }) => ({
    positive: positive / total,
    negative: negative / total,
  }));
}

/** Orange and blue from Okabe and Ito's palette, which stay apart under every common colour blindness. */
const [FOR, AGAINST] = [
  [255, 150, 0],
  [30, 150, 255],
];
const MOST_OPAQUE = 0.85;
/** The picture is dimmed, so that heat shows by brightness as well as by hue. */
const DIMMING = 0.55;
/** A few extreme pixels would otherwise leave all the rest pale. */
const FULL_COLOUR_QUANTILE = 0.998;

/** The picture in grey under the heat, which has the same size. */
export function overlaid(picture: Picture, { values }: Heat): Picture {
  const sizes = new Float64Array(values).map(Math.abs);
  const full = quantiles(sizes, [FULL_COLOUR_QUANTILE])[0] || Number.MIN_VALUE;
  const rgb = new Uint8Array(picture.rgb.length);
  sizes.forEach((size, pixel) => {
    const opacity = MOST_OPAQUE * Math.min(1, size / full);
    const under = (1 - opacity) * DIMMING * lumaAt(picture.rgb, pixel);
    const colour = values[pixel] > 0 ? FOR : AGAINST;
    for (let channel = 0; channel < 3; channel++)
      rgb[3 * pixel + channel] = under + opacity * colour[channel];
  });
  return { ...picture, rgb };
}
