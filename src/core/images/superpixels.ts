import type { Picture } from './picture';

export interface Superpixels {
  readonly count: number;
  /** The superpixel of each pixel. */
  readonly labels: Int32Array;
}

const ROUNDS = 10;
/** The difference in CIELAB colour that counts as much as one step of the grid. */
const COMPACTNESS = 20;

const LINEAR = new Float64Array(256).map((_, value) =>
  value / 255 > 0.04045 ? ((value / 255 + 0.055) / 1.055) ** 2.4 : value / 255 / 12.92,
);
const compress = (share: number) => (share > 0.008856 ? Math.cbrt(share) : 7.787 * share + 16 / 116);

/** L, a, b, x and y for each pixel, with x and y multiplied by `spatial`. */
function pointsOf({ width, height, rgb }: Picture, spatial: number): Float32Array {
  const points = new Float32Array(5 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const red = LINEAR[rgb[3 * pixel]];
    const green = LINEAR[rgb[3 * pixel + 1]];
    const blue = LINEAR[rgb[3 * pixel + 2]];
    const x = compress((0.4125 * red + 0.3576 * green + 0.1804 * blue) / 0.9505);
    const y = compress(0.2127 * red + 0.7152 * green + 0.0722 * blue);
    const z = compress((0.0193 * red + 0.1192 * green + 0.9502 * blue) / 1.0888);
    points[5 * pixel] = 116 * y - 16;
    points[5 * pixel + 1] = 500 * (x - y);
    points[5 * pixel + 2] = 200 * (y - z);
    points[5 * pixel + 3] = spatial * (pixel % width);
    points[5 * pixel + 4] = spatial * Math.floor(pixel / width);
  }
  return points;
}

function centresOf(points: Float32Array, labels: Int32Array, count: number): Float64Array {
  const sums = new Float64Array(5 * count);
  const sizes = new Int32Array(count);
  for (let pixel = 0; pixel < labels.length; pixel++) {
    sizes[labels[pixel]]++;
    for (let axis = 0; axis < 5; axis++) sums[5 * labels[pixel] + axis] += points[5 * pixel + axis];
  }
  return sums.map((sum, at) => sum / sizes[Math.floor(at / 5)]);
}

/** Renumbers the connected pieces, and gives each one smaller than `smallest` to a neighbour. */
function connected(clusters: Int32Array, width: number, smallest: number): Superpixels {
  const labels = new Int32Array(clusters.length).fill(-1);
  const piece = new Int32Array(clusters.length);
  let count = 0;
  for (let start = 0; start < labels.length; start++) {
    if (labels[start] >= 0) continue;
    let size = 0;
    const reach = (pixel: number) => {
      if (labels[pixel] >= 0 || clusters[pixel] !== clusters[start]) return;
      labels[pixel] = count;
      piece[size++] = pixel;
    };
    reach(start);
    for (let at = 0; at < size; at++) {
      const pixel = piece[at];
      if (pixel % width > 0) reach(pixel - 1);
      if (pixel % width < width - 1) reach(pixel + 1);
      if (pixel >= width) reach(pixel - width);
      if (pixel + width < labels.length) reach(pixel + width);
    }
    if (size >= smallest || start === 0) count++;
    else
      for (const pixel of piece.subarray(0, size))
        labels[pixel] = labels[start - (start % width ? 1 : width)];
  }
  return { count, labels };
}

/** SLIC (Achanta et al., 2012): about `wanted` connected patches of like colour. */
export function superpixels(picture: Picture, wanted: number): Superpixels {
  const { width, height } = picture;
  const step = Math.max(1, Math.sqrt((width * height) / wanted));
  const [across, down] = [width, height].map((side) =>
    Math.min(wanted, Math.max(1, Math.round(side / step))),
  );
  const spatial = COMPACTNESS / step;
  const points = pointsOf(picture, spatial);
  const labels = new Int32Array(width * height).map(
    (_, pixel) =>
      across * Math.floor((Math.floor(pixel / width) * down) / height) +
      Math.floor(((pixel % width) * across) / width),
  );
  const nearest = new Float32Array(labels.length);
  for (let round = 0; round < ROUNDS; round++) {
    const centres = centresOf(points, labels, across * down);
    nearest.fill(Infinity);
    for (let cluster = 0; cluster < across * down; cluster++) {
      const [left, top] = [3, 4].map((axis) => Math.floor(centres[5 * cluster + axis] / spatial - step));
      for (let y = Math.max(0, top); y < Math.min(height, top + 2 * step + 1); y++) {
        for (let x = Math.max(0, left); x < Math.min(width, left + 2 * step + 1); x++) {
          const pixel = y * width + x;
          let distance = 0;
          for (let axis = 0; axis < 5; axis++) {
            const difference = points[5 * pixel + axis] - centres[5 * cluster + axis];
            distance += difference * difference;
          }
          if (distance >= nearest[pixel]) continue;
          nearest[pixel] = distance;
          labels[pixel] = cluster;
        }
      }
    }
  }
  return connected(labels, width, (step * step) / 4);
}
