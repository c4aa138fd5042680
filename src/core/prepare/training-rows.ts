import type { TrainingRows } from '../model/witness';
import { mapColumn } from '../table/build';
import { isMissing } from '../table/cells';
import type { Column } from '../table/table';
import { compareCells, toNumber } from './cell-functions';
import { lineage, rowsAtMost } from './lineage';
import { Replayer } from './replayer';
import type { Rows } from './rows';
import { tally } from './statistics';
import { attempt, Unreplayable } from './unreplayable';

/** What the script trains on, but for the inputs. */
export type Supposed = Omit<TrainingRows, 'inputsOf'>;

/** The rows of a step or, where those cannot be replayed, the nearest known ones and how the two may differ. */
function knownRows(index: number, replayer: Replayer): Omit<Supposed, 'target' | 'weights'> {
  const chain = lineage(index, replayer).map((at) => ({
    step: replayer.recipe.steps[at],
    own: attempt(() => replayer.rows(at)),
  }));
  const last = chain.findLastIndex(({ own }) => !(own instanceof Unreplayable));
  const later = chain.slice(last + 1).map(({ step }) => step);
  const mayBeMore = later.some(
    (step) => step.op === 'opaque' || step.op === 'stack' || (step.op === 'subset' && step.adds),
  );
  const onlyAdds = later.every((step) => step.op === 'subset' && step.adds === 'only');
  const known = chain[last]?.own as Rows | undefined;
  return known && onlyAdds
    ? { rows: known.rows, isOrdered: known.ordered, mayBeFewer: false, mayBeMore }
    : { rows: rowsAtMost(index, replayer), isOrdered: false, mayBeFewer: true, mayBeMore };
}

/** Classes are numbered in Python's order of those that are trained on. */
export function targetOf(label: Column, rows: Int32Array, isClasses: boolean): Float64Array | undefined {
  const classes = isClasses ? [...tally(label, rows).keys()].sort(compareCells) : [];
  const numbers = new Map(classes.map((each, number) => [each, number]));
  const target = mapColumn(label, isClasses ? (cell) => numbers.get(cell) ?? NaN : toNumber);
  return target.kind === 'numeric' &&
    !classes.some(isMissing) &&
    !rows.some((row) => Number.isNaN(target.values[row]))
    ? target.values
    : undefined;
}

export function supposedTraining(replayer: Replayer, isClasses: boolean): Supposed {
  const { rows, earlierRows, label, weight } = replayer.recipe;
  const known = knownRows(earlierRows?.[0] ?? rows, replayer);
  const [labels, weights] = [label, weight].map((step) =>
    step === undefined ? undefined : attempt(() => replayer.cells(step)),
  );
  // The model then learnt from values that no replay gives, which for its record is like learning from other rows.
  const isCrossFitted = replayer.recipe.steps.some(
    (step) => step.op === 'saved' && step.transformer.isCrossFitted,
  );
  return {
    ...known,
    ...(isCrossFitted && { mayBeFewer: true, mayBeMore: true }),
    target: labels instanceof Unreplayable ? undefined : labels && targetOf(labels, known.rows, isClasses),
    weights:
      weights && (weights instanceof Unreplayable || weights.kind !== 'numeric' ? 'unknown' : weights.values),
  };
}
