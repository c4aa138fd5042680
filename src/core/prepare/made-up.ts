// A split of rows to which SMOTE has added. What it makes up is unknown, but their number and order are not.
import { cellAt } from '../table/table';
import type { Step } from './recipe';
import type { Replayer } from './replayer';
import { splitRows } from './split';
import { tally } from './statistics';

/** The people whom `split`, the step after `sampling`, keeps from training. Undefined for any other steps. */
export function realTestRows(sampling: Step, split: Step | undefined, replayer: Replayer) {
  if (!('fillsTo' in sampling) || split?.op !== 'split' || split.resumes || replayer.recipe.earlierRows)
    return undefined;
  const [source, label] = sampling.args;
  const stratum = split.args.at(1);
  if (split.part !== 'train' || (stratum ?? label) !== label) return undefined;
  const [real, labels] = [replayer.orderedRows(source), replayer.cells(label)];
  const classes = [...tally(labels, real)];
  if (classes.length !== 2) return undefined;
  const [[rare, fewer], [, more]] = classes.sort(([, a], [, b]) => a - b);
  const madeUp = Math.max(0, Math.trunc(more * sampling.fillsTo - fewer));
  const rows = new Int32Array(real.length + madeUp).fill(-1);
  rows.set(real);
  const classOf = (row: number) => (row < 0 ? rare : cellAt(labels, row));
  const options = { ...split, random: replayer.randomFor(split) };
  return splitRows(rows, options, stratum === undefined ? undefined : classOf)?.test.filter(
    (row) => row >= 0,
  );
}
