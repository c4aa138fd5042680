import { groupedBy } from '../maps';
import { countTo } from '../stats/indices';
import { sumOf } from '../stats/sums';
import type { Cell } from '../table/table';
import { compareCells } from './cell-functions';
import type { RandomState } from './numpy-random';
import type { Splitter } from './recipe';
import { splitRows } from './split';

/** What a splitter is given. `random` is absent where it does not shuffle. */
interface Sample {
  readonly rows: Int32Array;
  readonly random?: RandomState;
  classOf(this: void, row: number): Cell;
  groupOf(this: void, row: number): Cell;
}

const sortedGroups = (rows: Int32Array, keyOf: (row: number) => Cell) =>
  [...groupedBy(rows, keyOf)].sort(([a], [b]) => compareCells(a, b)).map(([, members]) => members);

/** The items of one of `folds` runs, of which the first are longer by one. */
function run(items: Int32Array, { folds, index }: Splitter): Int32Array {
  const startOf = (fold: number) =>
    fold * Math.floor(items.length / folds) + Math.min(fold, items.length % folds);
  return items.subarray(startOf(index), startOf(index + 1));
}

/** Deals each class's rows out to the folds, with the classes in their order of appearance. */
function stratifiedFold({ rows, classOf, random }: Sample, { folds, index }: Splitter): number[] {
  let dealt = 0;
  return [...groupedBy(rows, classOf).values()].flatMap((members) => {
    const foldOf = Int32Array.from(members, () => dealt++ % folds).sort();
    random?.shuffle(foldOf);
    return members.filter((_, at) => foldOf[at] === index);
  });
}

/** Unshuffled, the largest group that is left goes to the lightest fold. */
function groupFold({ rows, groupOf, random }: Sample, splitter: Splitter): number[] {
  const groups = sortedGroups(rows, groupOf);
  if (random) return [...run(random.shuffle(countTo(groups.length)), splitter)].flatMap((at) => groups[at]);
  const sizes = new Array<number>(splitter.folds).fill(0);
  return groups
    .sort((a, b) => a.length - b.length)
    .reverse()
    .flatMap((members) => {
      const lightest = sizes.indexOf(Math.min(...sizes));
      sizes[lightest] += members.length;
      return lightest === splitter.index ? members : [];
    });
}

function deviation(values: readonly number[]): number {
  const mean = sumOf(values) / values.length;
  return Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / values.length);
}

/** The most lopsided group that is left goes where it leaves the classes most evenly spread. */
function stratifiedGroupFold(
  { rows, classOf, groupOf, random }: Sample,
  { folds, index }: Splitter,
): number[] {
  const classes = sortedGroups(rows, classOf);
  const codes = new Map(classes.map((members, code) => [classOf(members[0]), code]));
  const groups = sortedGroups(rows, groupOf).map((members) => {
    const counts = classes.map(() => 0);
    for (const row of members) counts[codes.get(classOf(row))!]++;
    return { members, counts, spread: deviation(counts) };
  });
  const order = random?.shuffle(countTo(groups.length)) ?? countTo(groups.length);
  const held = Array.from({ length: folds }, () => classes.map(() => 0));
  return Array.from(order, (at) => groups[at])
    .sort((a, b) => b.spread - a.spread)
    .flatMap(({ members, counts }) => {
      let [best, least, fewest] = [0, Infinity, Infinity];
      held.forEach((own, fold) => {
        const shares = (code: number) =>
          held.map((other) => (other[code] + (other === own ? counts[code] : 0)) / classes[code].length);
        const unevenness = sumOf(classes.map((_, code) => deviation(shares(code)))) / classes.length;
        const isClose = Math.abs(unevenness - least) <= 1e-8 + 1e-5 * least;
        if (unevenness < least || (isClose && sumOf(own) < fewest))
          [best, least, fewest] = [fold, unevenness, sumOf(own)];
      });
      counts.forEach((count, code) => (held[best][code] += count));
      return best === index ? members : [];
    });
}

/** Each split takes up the random stream where the one before left it. */
function shuffled(items: Int32Array, splitter: Splitter, random?: RandomState, classOf?: Sample['classOf']) {
  for (let earlier = 0; earlier < splitter.index; earlier++)
    splitRows(items, { ...splitter, random }, classOf);
  return splitRows(items, { ...splitter, random }, classOf);
}

function timeSeriesFold(rows: Int32Array, { folds, index, test, train, gap = 0 }: Splitter) {
  const size = test && 'count' in test ? test.count : Math.floor(rows.length / (folds + 1));
  const start = rows.length - (folds - index) * size;
  const first = train && 'count' in train ? Math.max(0, start - gap - train.count) : 0;
  return { train: rows.slice(first, Math.max(0, start - gap)), test: rows.slice(start, start + size) };
}

/** One split of a scikit-learn splitter, row for row. Undefined for sizes that it would refuse. */
export function foldRows(sample: Sample, splitter: Splitter) {
  const { rows, random } = sample;
  const among = (chosen: Iterable<number>, isIn = true) => {
    const set = new Set(chosen);
    return rows.filter((row) => set.has(row) === isIn);
  };
  const against = (test: Iterable<number>) => ({ train: among(test, false), test: among(test) });
  switch (splitter.name) {
    case 'ShuffleSplit':
      return shuffled(rows, splitter, random);
    case 'StratifiedShuffleSplit':
      return shuffled(rows, splitter, random, sample.classOf);
    case 'GroupShuffleSplit': {
      const groups = sortedGroups(rows, sample.groupOf);
      const parts = shuffled(countTo(groups.length), splitter, random);
      const membersOf = (part: Int32Array) => among([...part].flatMap((at) => groups[at]));
      return parts && { train: membersOf(parts.train), test: membersOf(parts.test) };
    }
    case 'TimeSeriesSplit':
      return timeSeriesFold(rows, splitter);
    case 'KFold':
      return against(run(random?.shuffle(rows.slice()) ?? rows, splitter));
    case 'StratifiedKFold':
      return against(stratifiedFold(sample, splitter));
    case 'GroupKFold':
      return against(groupFold(sample, splitter));
    case 'StratifiedGroupKFold':
      return against(stratifiedGroupFold(sample, splitter));
  }
}
