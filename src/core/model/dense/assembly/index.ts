// A dense layer. One-hot inputs and ReLU outputs are mostly zero, so each row first lists the inputs that are not.

import { Span } from '../../assembly/memory';

export { allocate, mark, release } from '../../assembly/memory';

/** Per layer, end to end: a line of biases and a line of weights for each input, all padded to 8 units. */
let lines = changetype<Span<f64>>(0);

export function useModel(layers: Span<f64>): void {
  lines = layers;
}

/** Returns rows × `width` sums, and with `rectify` none below zero. The layer's biases are at `start`. */
export function applyLayer(
  start: i32,
  inputCount: i32,
  width: i32,
  rectify: bool,
  cells: Span<f64>,
  rowCount: i32,
  rowStep: i32,
  inputStep: i32,
): Span<f64> {
  const biases = lines.from(start);
  const sums = Span.of<f64>(rowCount * width);
  const values = Span.of<f64>(inputCount + 1);
  const weights = Span.of<Span<f64>>(inputCount + 1);
  const least = f64x2.splat(rectify ? 0 : -Infinity);
  for (let row = 0; row < rowCount; row++) {
    let count = 0;
    for (let input = 0; input < inputCount; input++) {
      const value = cells[row * rowStep + input * inputStep];
      values[count] = value;
      weights[count] = biases.from((input + 1) * width);
      count += i32(value !== 0);
    }
    const own = sums.from(row * width);
    for (let unit = 0; unit < width; unit += 8) {
      let a = biases.vector(unit);
      let b = biases.vector(unit + 2);
      let c = biases.vector(unit + 4);
      let d = biases.vector(unit + 6);
      for (let at = 0; at < count; at++) {
        const value = f64x2.splat(values[at]);
        const line = weights[at].from(unit);
        a = f64x2.add(a, f64x2.mul(value, line.vector(0)));
        b = f64x2.add(b, f64x2.mul(value, line.vector(2)));
        c = f64x2.add(c, f64x2.mul(value, line.vector(4)));
        d = f64x2.add(d, f64x2.mul(value, line.vector(6)));
      }
      // With the sum first, a NaN is kept.
      own.setVector(unit, f64x2.pmax(a, least));
      own.setVector(unit + 2, f64x2.pmax(b, least));
      own.setVector(unit + 4, f64x2.pmax(c, least));
      own.setVector(unit + 6, f64x2.pmax(d, least));
    }
  }
  return sums;
}
