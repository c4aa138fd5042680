import { kernelLender, kernelModel, type Address } from '../model/kernel';
import { sumOf } from '../stats/sums';
import { KERNEL } from './kernel.generated';
import type { Filter, Picture, Size } from './picture';

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

const KERNELS = {
  box: { reach: 0.5, at: (x: number) => Number(x > -0.5 && x <= 0.5) },
  bilinear: { reach: 1, at: (x: number) => Math.max(0, 1 - Math.abs(x)) },
  hamming: {
    reach: 1,
    at: (x: number) => (Math.abs(x) < 1 ? sinc(x) * (0.54 + 0.46 * Math.cos(Math.PI * x)) : 0),
  },
  bicubic: {
    reach: 2,
    at(signed: number) {
      const x = Math.abs(signed);
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
    },
  },
  lanczos: { reach: 3, at: (x: number) => (Math.abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0) },
};

interface Window extends Size {
  readonly left: number;
  readonly top: number;
}

/** Pillow's precision. Matching its rounding gives a model the very pixels that it was trained on. */
const FRACTION_BITS = 22;
const ONE = 1 << FRACTION_BITS;

/** The source pixels, from `first` on, that make one pixel of the result. */
interface Taps {
  readonly first: number;
  readonly weights: Int32Array;
}

function tapsOf(filter: Filter, from: number, to: number, start: number, count: number): Taps[] {
  const scale = from / to;
  const stretch = Math.max(1, scale);
  return Array.from({ length: count }, (_, at) => {
    const centre = (start + at + 0.5) * scale;
    if (filter === 'nearest' || from === to)
      return { first: Math.floor(centre), weights: Int32Array.of(ONE) };
    const kernel = KERNELS[filter];
    const first = Math.max(0, Math.trunc(centre - kernel.reach * stretch + 0.5));
    const end = Math.min(from, Math.trunc(centre + kernel.reach * stretch + 0.5));
    const raw = new Float64Array(end - first).map((_, tap) =>
      kernel.at((first + tap - centre + 0.5) / stretch),
    );
    const total = sumOf(raw);
    const weights = new Int32Array(raw.length).map(
      (_, tap) => (raw[tap] / total) * ONE + 0.5 * Math.sign(raw[tap]),
    );
    return { first, weights };
  });
}

/** See assembly/index.ts. */
interface Exports {
  resampleRow(row: Address, count: number, fractionBits: number, target: Address, stride: number): void;
}

const kernels = kernelLender<Exports>(KERNEL);

/** Resamples each row of `lineLength` pixels, and writes it as a column, so that two passes do both directions. */
function resampleAndTurn(rgb: Uint8Array, lineLength: number, taps: readonly Taps[]): Uint8Array {
  const lines = rgb.length / 3 / lineLength;
  const packed = Int32Array.from(taps.flatMap(({ first, weights }) => [first, weights.length, ...weights]));
  const kernel = kernels.borrow(kernelModel(packed));
  const [rowBytes, turnedBytes] = [3 * lineLength, 3 * lines * taps.length];
  const [row, turned] = [rowBytes + 1, turnedBytes].map((bytes) => kernel.exports.allocate(bytes));
  const current = kernel.bytes(row, rowBytes);
  for (let line = 0; line < lines; line++) {
    current.set(rgb.subarray(line * rowBytes, (line + 1) * rowBytes));
    kernel.exports.resampleRow(row, taps.length, FRACTION_BITS, turned + 3 * line, 3 * lines);
  }
  const result = kernel.bytes(turned, turnedBytes).slice();
  kernels.giveBack(kernel);
  return result;
}

/** The `window` of the picture resized as Pillow's `Image.resize` does it. Nothing outside it is computed. */
export function resized(
  picture: Picture,
  size: Size,
  filter: Filter,
  { left, top, width, height }: Window = { left: 0, top: 0, ...size },
): Picture {
  const down = tapsOf(filter, picture.height, size.height, top, height);
  const firstRow = down[0].first;
  const endRow = down[height - 1].first + down[height - 1].weights.length;
  const rows = picture.rgb.subarray(3 * firstRow * picture.width, 3 * endRow * picture.width);
  const columns = resampleAndTurn(
    rows,
    picture.width,
    tapsOf(filter, picture.width, size.width, left, width),
  );
  const shifted = down.map(({ first, weights }) => ({ first: first - firstRow, weights }));
  return { width, height, rgb: resampleAndTurn(columns, endRow - firstRow, shifted) };
}
