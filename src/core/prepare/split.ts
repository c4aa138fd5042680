import { groupedBy } from '../maps';
import { sumOf } from '../stats/sums';
import type { Cell } from '../table/table';
import { compareCells } from './cell-functions';
import { RandomState } from './numpy-random';
import type { RowCount } from './recipe';

interface SplitOptions {
  /** Absent when the rows are not shuffled. */
  readonly random?: RandomState;
  readonly test?: RowCount;
  readonly train?: RowCount;
}

const DEFAULT_TEST = { share: 0.25 };

export function partSizes(count: number, { test, train }: SplitOptions): [train: number, test: number] {
  const size = (part: RowCount | undefined, round: (exact: number) => number) =>
    part && ('count' in part ? part.count : round(part.share * count));
  const trainSize = size(train, Math.floor);
  const testSize = size(train ? test : (test ?? DEFAULT_TEST), Math.ceil) ?? count - trainSize!;
  return [trainSize ?? count - testSize, testSize];
}

/** Shares `draws` among classes by largest remainder, breaking ties at random. */
function apportion(sizes: readonly number[], draws: number, random: RandomState): number[] {
  const total = sumOf(sizes);
  const exact = sizes.map((size) => (size / total) * draws);
  const shares = exact.map(Math.floor);
  const tiers = groupedBy(exact.keys(), (i) => exact[i] - shares[i]);
  let left = draws - sumOf(shares);
  for (const [, tied] of [...tiers].sort(([a], [b]) => b - a)) {
    if (left <= 0) break;
    for (const i of random.shuffle(Int32Array.from(tied)).subarray(0, left)) shares[i]++;
    left -= tied.length;
  }
  return shares;
}

/**
 * The two parts that scikit-learn's `train_test_split` makes of `rows`, in its order.
 * Undefined for sizes that it would refuse.
 */
export function splitRows(rows: Int32Array, options: SplitOptions, classOf?: (row: number) => Cell) {
  const [trainSize, testSize] = partSizes(rows.length, options);
  if (trainSize <= 0 || testSize <= 0 || trainSize + testSize > rows.length) return undefined;
  const { random } = options;
  if (!random) return { train: rows.slice(0, trainSize), test: rows.slice(trainSize, trainSize + testSize) };

  if (!classOf) {
    const order = random.shuffle(rows.slice());
    return { train: order.slice(testSize, testSize + trainSize), test: order.slice(0, testSize) };
  }

  const members = groupedBy(rows, classOf);
  const classes = [...members].sort(([a], [b]) => compareCells(a, b)).map(([, own]) => Int32Array.from(own));
  const toTrain = apportion(
    classes.map(({ length }) => length),
    trainSize,
    random,
  );
  const toTest = apportion(
    classes.map(({ length }, i) => length - toTrain[i]),
    testSize,
    random,
  );
  const [train, test] = [new Int32Array(trainSize), new Int32Array(testSize)];
  let [trainEnd, testEnd] = [0, 0];
  classes.forEach((own, i) => {
    random.shuffle(own);
    train.set(own.subarray(0, toTrain[i]), trainEnd);
    test.set(own.subarray(toTrain[i], toTrain[i] + toTest[i]), testEnd);
    trainEnd += toTrain[i];
    testEnd += toTest[i];
  });
  return { train: random.shuffle(train), test: random.shuffle(test) };
}
