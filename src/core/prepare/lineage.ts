import { remember } from '../maps';
import { countTo } from '../stats/indices';
import type { Step } from './recipe';
import type { Replayer } from './replayer';
import { filterRows, sliceBounds, testsOf, withoutRows } from './rows';
import { partSizes } from './split';
import { attempt, Unreplayable } from './unreplayable';

/** Kept, since each further branch would otherwise double the work. */
const meetings = new WeakMap<Replayer, Map<Step, number | undefined>>();

/** Past a branch that cannot be decided, the rows that both sides start from. */
function parentOf(step: Step, replayer: Replayer): number | undefined {
  const parent = attempt(() => replayer.parent(step));
  if (!(parent instanceof Unreplayable)) return parent;
  const known = remember(meetings, replayer, () => new Map<Step, number | undefined>());
  return remember(known, step, () => {
    const other = new Set(lineage(step.args[1], replayer));
    return lineage(step.args[0], replayer).findLast((index) => other.has(index));
  });
}

/** The steps that lead to some rows, from the file or from the last step that we cannot see past. */
export function lineage(rows: number, replayer: Replayer): number[] {
  const chain: number[] = [];
  for (
    let at: number | undefined = rows;
    at !== undefined;
    at = parentOf(replayer.recipe.steps[at], replayer)
  )
    chain.push(at);
  return chain.reverse();
}

/** Where a slice or an unshuffled split cuts its rows. */
function cutOf(step: Step, count: number, replayer: Replayer) {
  if (step.op === 'slice') return attempt(() => sliceBounds(step, replayer));
  if (step.op !== 'split' || step.seed !== undefined) return undefined;
  const [train, test] = partSizes(count, step);
  return step.part === 'train' ? [0, train] : [train, train + test];
}

/** A cut through a sort with ties may fall anywhere among the rows that tie there, so all of those are taken. */
function withTiedRows(step: Step, parent: number, replayer: Replayer): Int32Array | undefined {
  const sorted = attempt(() => replayer.rows(parent));
  if (sorted instanceof Unreplayable || !sorted.ranks) return undefined;
  const { rows, ranks } = sorted;
  const cut = cutOf(step, rows.length, replayer);
  if (!Array.isArray(cut)) return undefined;
  const inside = ranks.slice(cut[0], cut[1]);
  return rows.filter((_, at) => ranks[at] >= inside[0] && ranks[at] <= inside[inside.length - 1]);
}

/** The rows of a step, and where some step on the way cannot be replayed, all that it may have left in. */
export function rowsAtMost(index: number | undefined, replayer: Replayer): Int32Array {
  if (index === undefined) return countTo(replayer.table.rowCount);
  const exact = attempt(() => replayer.rows(index).rows);
  if (!(exact instanceof Unreplayable)) return exact;
  const step = replayer.recipe.steps[index];
  const parent = parentOf(step, replayer);
  const rows =
    (parent === undefined ? undefined : withTiedRows(step, parent, replayer)) ?? rowsAtMost(parent, replayer);
  if (step.op === 'filter') return passing(rows, testsOf(step.args[1], replayer), replayer);
  const removed = step.op === 'without' && attempt(() => replayer.rows(step.args[1]).rows);
  return removed instanceof Int32Array ? withoutRows(rows, removed, replayer) : rows;
}

/** The rows that pass those of the tests that can be replayed. */
export const passing = (
  rows: Int32Array,
  tests: readonly number[],
  replayer: Replayer,
  table = replayer.table,
) =>
  tests.reduce((kept, test) => {
    const filtered = attempt(() => filterRows(kept, test, replayer, table));
    return filtered instanceof Unreplayable ? kept : filtered;
  }, rows);
