import { countTo } from '../stats/indices';
import { isMissing } from '../table/cells';
import { cellAt, type Cell } from '../table/table';
import { compareCells, roundHalfEven } from './cell-functions';
import { foldRows } from './folds';
import { matchOf } from './match';
import type { Step } from './recipe';
import type { Replayer } from './replayer';
import { splitRows } from './split';
import { attempt, Unreplayable } from './unreplayable';

export interface Rows {
  readonly rows: Int32Array;
  /** Whether they are in the script's order. */
  readonly ordered: boolean;
  /** After a sort with ties, each row's rank, which tied rows share. */
  readonly ranks?: Int32Array;
  /** After a split, its other part. */
  readonly other?: Int32Array;
}

/** The tests that a condition joins by "and". */
export function testsOf(test: number, replayer: Replayer): number[] {
  const step = replayer.recipe.steps[test];
  return step.op === 'call' && step.name === 'and'
    ? step.args.flatMap((part) => testsOf(part, replayer))
    : [test];
}

/** A test on a column that `table` lacks is passed over. */
export function filterRows(
  rows: Int32Array,
  test: number,
  replayer: Replayer,
  table = replayer.table,
): Int32Array {
  const kept = rows.slice();
  let count = kept.length;
  for (const formula of testsOf(test, replayer).flatMap((part) => replayer.values(part))) {
    const passes = replayer.passes(formula, table);
    if (!passes) continue;
    const before = count;
    count = 0;
    for (let i = 0; i < before; i++) if (passes[kept[i]]) kept[count++] = kept[i];
  }
  return kept.subarray(0, count);
}

export function withoutRows(rows: Int32Array, removed: Int32Array, { table }: Replayer): Int32Array {
  const gone = new Uint8Array(table.rowCount);
  for (const row of removed) gone[row] = 1;
  return rows.filter((row) => !gone[row]);
}

/** Splits the rows into groups one column at a time, so that no key is ever built from a whole row. */
function distinctRows(rows: Int32Array, values: readonly number[], replayer: Replayer): Int32Array {
  const groups = new Int32Array(rows.length);
  for (const formula of values.flatMap((value) => replayer.values(value))) {
    const column = replayer.materialize(formula);
    const [codes, refined] = [new Map<Cell, number>(), new Map<number, number>()];
    const numbered = <Key>(numbers: Map<Key, number>, key: Key) =>
      numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
    rows.forEach(
      (row, i) =>
        (groups[i] = numbered(refined, groups[i] * rows.length + numbered(codes, cellAt(column, row)))),
    );
    if (refined.size === rows.length) return rows;
  }
  const met = new Uint8Array(rows.length);
  return rows.filter((_, i) => !met[groups[i]] && (met[groups[i]] = 1));
}

/** Gaps go last in either direction, as in pandas. */
function sortedRows(step: Step & { op: 'sort' }, { rows, ordered }: Rows, replayer: Replayer): Rows {
  const keys = attempt(() => step.args.slice(1).map((key) => replayer.cells(key)));
  if (keys instanceof Unreplayable) return { rows, ordered: false };
  const compare = (first: number, second: number) => {
    for (let at = 0; at < keys.length; at++) {
      const [a, b] = [cellAt(keys[at], first), cellAt(keys[at], second)];
      const order =
        isMissing(a) || isMissing(b)
          ? +isMissing(a) - +isMissing(b)
          : step.descending[at]
            ? compareCells(b, a)
            : compareCells(a, b);
      if (order !== 0) return order;
    }
    return 0;
  };
  const sorted = rows.toSorted(compare);
  const ranks = new Int32Array(sorted.length);
  for (let at = 1; at < sorted.length; at++)
    ranks[at] = ranks[at - 1] + +(compare(sorted[at - 1], sorted[at]) !== 0);
  const hasTies = ranks.at(-1) !== sorted.length - 1;
  return !hasTies || (ordered && step.stable)
    ? { rows: sorted, ordered: true }
    : { rows: sorted, ordered: false, ranks };
}

function splitParts(step: Step & { op: 'split' | 'fold' }, replayer: Replayer) {
  const [source, ...keys] = step.resumes ? step.args.slice(0, -1) : step.args;
  const [classOf, groupOf] = keys
    .map((key) => replayer.cells(key))
    .map((cells) => (row: number) => cellAt(cells, row));
  const [rows, random] = [replayer.orderedRows(source), replayer.randomFor(step)];
  const parts =
    step.op === 'fold'
      ? foldRows({ rows, random, classOf, groupOf }, step)
      : splitRows(rows, { ...step, random }, classOf);
  if (!parts) throw new Unreplayable('a split whose sizes do not fit the data');
  return parts;
}

export const sliceBounds = ({ args }: Step, replayer: Replayer): (number | undefined)[] =>
  args
    .slice(1)
    .map((bound) => replayer.constant(bound))
    .map((bound) => (isMissing(bound) ? undefined : Number(bound)));

export function replayRows(step: Step, replayer: Replayer): Rows {
  if (step.op === 'all')
    return { rows: countTo(replayer.reading.firstRows ?? replayer.table.rowCount), ordered: true };
  if (step.op === 'opaque' || step.op === 'subset') throw Unreplayable.at(step);
  const [source, ...args] = step.args;
  const { rows, ordered } = replayer.rows(replayer.parent(step) ?? source);
  switch (step.op) {
    case 'filter':
      return { rows: filterRows(rows, args[0], replayer), ordered };
    case 'without':
      return { rows: withoutRows(rows, replayer.rows(args[0]).rows, replayer), ordered };
    case 'distinct': {
      const inOrder = replayer.orderedRows(source);
      const kept =
        step.keep === 'first'
          ? distinctRows(inOrder, args, replayer)
          : distinctRows(inOrder.toReversed(), args, replayer).reverse();
      return { rows: kept, ordered };
    }
    case 'merge': {
      const match = replayer.materialize(matchOf(replayer.recipe.steps.indexOf(step), replayer));
      return { rows: step.inner ? rows.filter((row) => !isMissing(cellAt(match, row))) : rows, ordered };
    }
    case 'stack':
      return { rows: Int32Array.from(args.flatMap((part) => [...replayer.orderedRows(part)])), ordered };
    case 'sort':
      return sortedRows(step, { rows, ordered }, replayer);
    case 'slice':
      return { rows: replayer.orderedRows(source).slice(...sliceBounds(step, replayer)), ordered };
    case 'sample': {
      const count = 'count' in step.size ? step.size.count : roundHalfEven(step.size.share * rows.length);
      const given = count === rows.length ? rows : replayer.orderedRows(source);
      return { rows: replayer.randomFor(step)!.shuffle(given.slice()).slice(0, count), ordered };
    }
    case 'fold':
    case 'split': {
      const { train, test } = splitParts(step, replayer);
      return step.part === 'train'
        ? { rows: train, other: test, ordered }
        : { rows: test, other: train, ordered };
    }
    default:
      return { rows, ordered: ordered && step.op !== 'reorder' };
  }
}
