// Sorts kept rows into small boxes, so that a search can pass over those that are far from its query.
import { countTo } from '../../stats/indices';
import type { KeptRows } from './kept-rows';

const MOST_BOX_ROWS = 96;
/** The rows that choose where a larger box is cut. */
const SAMPLED_ROWS = 48;

export interface Boxes {
  /** The rows, box by box. */
  readonly order: Int32Array;
  /** Lines of one number for each box: its end in `order`, and then each feature's least and greatest value. */
  readonly lines: Float64Array;
  readonly count: number;
}

/** The feature that varies most among some of the rows, and its mean there. */
function cutOf({ width, values }: KeptRows, rows: Int32Array) {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  for (let nth = 0; nth < SAMPLED_ROWS; nth++) {
    const start = rows[Math.floor((nth * rows.length) / SAMPLED_ROWS)] * width;
    for (let feature = 0; feature < width; feature++) {
      sums[feature] += values[start + feature];
      squares[feature] += values[start + feature] ** 2;
    }
  }
  const spreads = squares.map((square, feature) => square - sums[feature] ** 2 / SAMPLED_ROWS);
  const feature = spreads.reduce((widest, spread, at) => (spread > spreads[widest] ? at : widest), 0);
  return { feature, mean: sums[feature] / SAMPLED_ROWS };
}

/** Moves the rows of one side of a cut to the front, and returns how many they are: neither none nor all. */
function divide(kept: KeptRows, rows: Int32Array): number {
  const { feature, mean } = cutOf(kept, rows);
  let front = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (kept.values[row * kept.width + feature] > mean) continue;
    rows[at] = rows[front];
    rows[front++] = row;
  }
  return front % rows.length || rows.length >> 1;
}

export function boxesOf(kept: KeptRows): Boxes {
  const { width, values } = kept;
  const order = countTo(kept.count);
  const ends: number[] = [];
  for (const pending = [kept.count]; pending.length > 0;) {
    const [start, end] = [ends.at(-1) ?? 0, pending.at(-1)!];
    if (end - start > MOST_BOX_ROWS) pending.push(start + divide(kept, order.subarray(start, end)));
    else ends.push(pending.pop()!);
  }
  const count = ends.length;
  const lines = new Float64Array((1 + 2 * width) * count);
  lines.set(ends);
  ends.forEach((end, box) => {
    for (let feature = 0; feature < width; feature++) {
      let least = Infinity;
      let greatest = -Infinity;
      for (let at = ends[box - 1] ?? 0; at < end; at++) {
        const value = values[order[at] * width + feature];
        if (value < least) least = value;
        if (value > greatest) greatest = value;
      }
      lines[(1 + 2 * feature) * count + box] = least;
      lines[(2 + 2 * feature) * count + box] = greatest;
    }
  });
  return { order, lines, count };
}
