import { seededRandom } from '../stats/random';
import { isMissing, isMissingMark, tidyText } from '../table/cells';
import type { CategoryColumn, Cell, Column, NumericColumn } from '../table/table';

export const MISSING_BIN = 0;
export const MAX_BINS = 256;
const SAMPLE_ROWS = 50_000;

interface Bins {
  /** One per table row. */
  readonly bins: Uint8Array;
  readonly binCount: number;
}

export interface NumericBins extends Bins {
  readonly kind: 'numeric';
  /** The least and greatest value in each bin. */
  readonly lowest: Float64Array;
  readonly highest: Float64Array;
}

/** Categories from the commonest down; the last bin pools those that are rare or were never seen. */
export interface CategoryBins extends Bins {
  readonly kind: 'category';
  readonly binOf: (cell: Cell) => number;
}

export type BinnedColumn = NumericBins | CategoryBins;

const binned = new WeakMap<Column, BinnedColumn>();

/** Remembered for each column object, so refits on other targets, rows or columns do not bin again. */
export function binColumn(column: Column): BinnedColumn {
  let result = binned.get(column);
  if (!result)
    binned.set(column, (result = column.kind === 'numeric' ? binNumbers(column) : binLevels(column)));
  return result;
}

/** One value at random from each of `SAMPLE_ROWS` stretches of the column, or all of them; none missing. */
function sampleValues(values: Float64Array): Float64Array {
  const sample = new Float64Array(Math.min(values.length, SAMPLE_ROWS));
  const stretch = values.length / sample.length;
  const random = seededRandom(0);
  let count = 0;
  for (let at = 0; at < sample.length; at++) {
    const value = values[stretch === 1 ? at : Math.floor((at + random()) * stretch)];
    if (!Number.isNaN(value)) sample[count++] = value;
  }
  return sample.subarray(0, count);
}

/** The greatest value of each bin but the last: one bin per value if they fit, else bins of like size. */
function upperBounds(values: Float64Array): number[] {
  const sorted = sampleValues(values).sort();
  const runEnds: number[] = [];
  for (let at = 1; at < sorted.length; at++) if (sorted[at] !== sorted[at - 1]) runEnds.push(at);

  // A value that fills a bin alone, such as a column's many zeros, must not use up the others' share.
  const runLength = (run: number) => (runEnds.at(run) ?? sorted.length) - (run > 0 ? runEnds[run - 1] : 0);
  const isHeavy = (run: number) => runLength(run) >= sorted.length / (MAX_BINS - 1);
  let [lightRows, lightBins] = [sorted.length, MAX_BINS - 1];
  for (let run = 0; run <= runEnds.length; run++) {
    if (isHeavy(run)) [lightRows, lightBins] = [lightRows - runLength(run), lightBins - 1];
  }
  const bounds: number[] = [];
  let filled = 0;
  for (let run = 0; run < runEnds.length && bounds.length < MAX_BINS - 2; run++) {
    if (!isHeavy(run)) filled += runLength(run);
    const eachFits = runEnds.length - run <= MAX_BINS - 2 - bounds.length;
    if (!(eachFits || isHeavy(run) || isHeavy(run + 1) || filled * lightBins >= lightRows)) continue;
    bounds.push(sorted[runEnds[run] - 1]);
    if (filled > 0) [lightRows, lightBins, filled] = [lightRows - filled, Math.max(lightBins - 1, 1), 0];
  }
  return bounds;
}

function binNumbers({ values }: NumericColumn): NumericBins {
  const found = upperBounds(values);
  const bounds = new Float64Array(MAX_BINS).fill(Infinity);
  bounds.set(found, 1);
  const binCount = found.length + 2;
  const bins = new Uint8Array(values.length);
  const lowest = new Float64Array(binCount).fill(Infinity);
  const highest = new Float64Array(binCount).fill(-Infinity);
  const firstStep = 1 << (31 - Math.clz32(found.length | 1));
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    // A binary search without branches, which the processor could not predict.
    let below = 0;
    for (let step = firstStep; step > 0; step >>= 1) below += step & -Number(bounds[below + step] < value);
    const bin = (bins[row] = below + 1);
    if (value < lowest[bin]) lowest[bin] = value;
    if (value > highest[bin]) highest[bin] = value;
  }
  return { kind: 'numeric', bins, binCount, lowest, highest };
}

function binLevels({ codes, levels }: CategoryColumn): CategoryBins {
  const levelRows = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) levelRows[codes[row]]++;
  const rowsOf = new Map<string, number>();
  levels.forEach((level, code) => {
    if (levelRows[code] === 0 || isMissingMark(level)) return;
    const tidy = tidyText(level);
    rowsOf.set(tidy, (rowsOf.get(tidy) ?? 0) + levelRows[code]);
  });
  const commonest = [...rowsOf].sort((a, b) => b[1] - a[1]).slice(0, MAX_BINS - 2);
  const binOfTidy = new Map(commonest.map(([tidy], rank) => [tidy, rank + 1]));
  const rareBin = commonest.length + 1;
  const binOf = (cell: Cell) =>
    isMissing(cell) || isMissingMark(String(cell))
      ? MISSING_BIN
      : (binOfTidy.get(tidyText(String(cell))) ?? rareBin);
  const binOfCode = Uint8Array.from([NaN, ...levels], binOf);
  const bins = new Uint8Array(codes.length);
  for (let row = 0; row < codes.length; row++) bins[row] = binOfCode[codes[row] + 1];
  return { kind: 'category', bins, binCount: rareBin + 1, binOf };
}
