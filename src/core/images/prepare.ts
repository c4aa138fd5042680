import { InputError } from '../errors';
import type { GraphPort, Tensor } from '../model/neural-graph';
import { lumaAt, MAX_INPUT_SIDE, type Filter, type Picture, type Size } from './picture';
import { resized } from './resize';

/** How a picture becomes a model's input: resize, crop the centre, then `(value × scale − mean) ÷ std`. */
export interface Preparation {
  /** Who says so: the name of a file. */
  readonly source: string;
  /** A number is the shorter side. With `cover`, proportions are kept and both sides are at least as given. */
  readonly resize?: number | (Size & { readonly cover?: boolean });
  readonly crop?: Size;
  /** Where a crop cannot be centred exactly, transformers rounds its corner down, and torchvision to even. */
  readonly rounding: 'down' | 'even';
  readonly filter: Filter;
  readonly scale: number;
  /** One for all channels, or one for each. */
  readonly mean: readonly number[];
  readonly std: readonly number[];
  readonly bgr?: boolean;
}

/** What the graph's input takes. A side is null where it is open. */
export interface Layout {
  readonly channels: number;
  readonly channelsLast: boolean;
  readonly height: number | null;
  readonly width: number | null;
}

export function layoutOf({ dims: [, first, second, last] }: GraphPort): Layout {
  const isChannels = (size: number | null) => size === 1 || size === 3;
  return !isChannels(first) && isChannels(last)
    ? { channels: last, channelsLast: true, height: first, width: second }
    : { channels: first ?? 3, channelsLast: false, height: second, width: last };
}

const roundToEven = (value: number) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

function resizedSize({ width, height }: Size, resize: Preparation['resize']): Size {
  if (typeof resize === 'number') {
    const scaled = (side: number) => Math.floor((resize * side) / Math.min(width, height));
    return { width: scaled(width), height: scaled(height) };
  }
  if (!resize?.cover) return resize ?? { width, height };
  const ratio = Math.min(width / resize.width, height / resize.height);
  return { width: roundToEven(width / ratio), height: roundToEven(height / ratio) };
}

const sizeText = ({ width, height }: Size) => `${width} × ${height}`;

/** The part of the picture that the model sees, at the size that it sees it. */
export function framed(picture: Picture, preparation: Preparation, layout: Layout): Picture {
  const { source, resize, crop, rounding, filter } = preparation;
  const size = resizedSize(picture, resize);
  const { width, height } = crop ?? size;
  const refusal = (cause: string) => new InputError(`Prepared as ${source} says, the image is ${cause}.`);
  if (width > size.width || height > size.height)
    throw refusal(`${sizeText(size)} pixels, too small to crop to ${sizeText({ width, height })}`);
  const taken = { width: layout.width ?? width, height: layout.height ?? height };
  if (width !== taken.width || height !== taken.height)
    throw refusal(`${sizeText({ width, height })} pixels, but the model takes ${sizeText(taken)}`);
  if (Math.max(width, height) > MAX_INPUT_SIDE)
    throw refusal(`${sizeText(taken)} pixels, and a model's input may have ${MAX_INPUT_SIDE} a side at most`);
  const round = rounding === 'down' ? Math.floor : roundToEven;
  const corner = { left: round((size.width - width) / 2), top: round((size.height - height) / 2) };
  return resized(picture, size, filter, { ...corner, width, height });
}

/** How far apart a tensor keeps neighbouring pixels, and the channels of one. */
export const stridesOf = ({ channels, channelsLast }: Layout, pixels: number) =>
  channelsLast ? { pixel: channels, channel: 1 } : { pixel: 1, channel: pixels };

/** A batch of one. */
export function tensorOf({ width, height, rgb }: Picture, preparation: Preparation, layout: Layout): Tensor {
  const { scale, mean, std, bgr } = preparation;
  const { channels, channelsLast } = layout;
  const pixels = width * height;
  const stride = stridesOf(layout, pixels);
  const data = new Float32Array(channels * pixels);
  for (let channel = 0; channel < channels; channel++) {
    const [centre, spread] = [mean[channel] ?? mean[0], std[channel] ?? std[0]];
    const normalised = new Float32Array(256).map((_, value) => (value * scale - centre) / spread);
    const colour = bgr ? 2 - channel : channel;
    for (let pixel = 0; pixel < pixels; pixel++) {
      const value = channels === 1 ? lumaAt(rgb, pixel) : rgb[3 * pixel + colour];
      data[pixel * stride.pixel + channel * stride.channel] = normalised[value];
    }
  }
  return { data, dims: channelsLast ? [1, height, width, channels] : [1, channels, height, width] };
}
