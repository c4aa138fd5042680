import { InputError } from '../../core/errors';
import { decide, labelClasses, outcomesOf, type Outcomes } from '../../core/fairness/outcomes';
import { lowestSelected } from '../../core/fairness/top';
import type { Job } from '../../core/job';
import type { Model } from '../../core/model/model';
import { countTo } from '../../core/stats/indices';
import { momentsOf } from '../../core/stats/moments';
import { seededRandom, shuffledIndices } from '../../core/stats/random';
import type { Table } from '../../core/table/table';
import type { OpenAudit } from './audit';
import type { Data } from './data';
import { populationOf } from './population';
import { positiveOfLabel } from './positive';
import { setBy } from '../../core/settings';
import type { Binding } from '../../core/model/bind/bind';
import type { Goal } from './training-set';

const HELD_OUT_SHARE = 0.3;
/** More rows than this barely change a preview, and it should take seconds. */
const MOST_TRAINING_ROWS = 100_000;

export function requireFeatures({ columns }: Table): void {
  if (columns.length === 0) throw new InputError('No column is left for a stand-in model to learn from.');
}

export function requireLabel<Known>(label: Known | undefined): Known {
  if (label === undefined) throw new InputError(`A stand-in model needs a label to learn${setBy('label')}.`);
  return label;
}

/** The rows that the user or the script holds out, where we have them; otherwise a seeded choice. */
export function splitRows(audit: OpenAudit, { table, replayed, isTrainingFile, stated, kept: all }: Data) {
  const order = shuffledIndices(seededRandom(audit.seed), all?.length ?? table.rowCount);
  const kept = all ? order.map((at) => all[at]) : order;
  const given = stated ?? (isTrainingFile ? replayed?.heldOut : undefined);
  const heldOut = (given ?? kept.subarray(0, Math.ceil(kept.length * HELD_OUT_SHARE))).toSorted();
  const isHeldOut = new Uint8Array(table.rowCount);
  for (const row of heldOut) isHeldOut[row] = 1;
  return {
    heldOut,
    training: kept
      .filter((row) => !isHeldOut[row])
      .slice(0, MOST_TRAINING_ROWS)
      .sort(),
  };
}

/** The label's positive class for each kept row, for a stand-in to learn. */
export async function classesToLearn(audit: OpenAudit): Promise<Outcomes> {
  const label = requireLabel(await audit.label());
  const { name, isOfLabel } = await audit.positive();
  return outcomesOf(
    labelClasses(label.column),
    isOfLabel && name !== undefined ? name : positiveOfLabel(audit, label),
  );
}

/**
 * How a retrained stand-in decides. Its scores are not the model's, so where the model has a rule of its own choosing,
 * the stand-in selects the same share of people.
 */
export async function standInRule(
  audit: OpenAudit,
): Promise<(scores: Float64Array, people?: Float64Array, model?: Model) => Outcomes> {
  const hasScores = audit.hasModel || audit.settings.score !== undefined;
  const outputs = hasScores ? await audit.outputs() : undefined;
  if (!outputs || outputs.kind || Math.abs((outputs.threshold ?? 0) - 0.5) < 1e-9)
    return (scores, _, model) => decide(scores, model?.threshold ?? 0.5);
  const { mean: share } = momentsOf(
    Float64Array.from(outputs.decided, (each) => (each < 0 ? NaN : each)),
    { people: outputs.people },
  );
  return (scores, people) =>
    decide(scores, lowestSelected(countTo(scores.length), scores, { share }, people));
}

/** Outcomes for the kept rows, as outcomes for every row of the file. */
export async function byFileRow(audit: OpenAudit, outcomes: Outcomes): Promise<Outcomes> {
  const { rows } = await audit.kept();
  if (!rows) return outcomes;
  const all = new Int8Array((await audit.data()).table.rowCount).fill(-1);
  rows.forEach((row, at) => (all[row] = outcomes[at]));
  return all;
}

/** What a stand-in learns from: `values` are for the kept rows, and classes below 0 are unknown. */
export async function goalOf(audit: OpenAudit, values: ArrayLike<number>, classCount: number): Promise<Goal> {
  const [data, { rows }] = [await audit.data(), await audit.kept()];
  const target = new Float64Array(data.table.rowCount).fill(NaN);
  for (let at = 0; at < values.length; at++)
    if (classCount === 0 || values[at] >= 0) target[rows?.[at] ?? at] = values[at];
  const { mass } = populationOf(data.table, undefined, audit);
  return { target, classCount, rows: splitRows(audit, data).training, weights: mass };
}

/** Gradient boosting on the columns as they are, whatever the script trains. */
export async function trainBooster(
  audit: OpenAudit,
  features: Table,
  { classCount, ...goal }: Goal,
  job: Job,
): Promise<Model> {
  requireFeatures(features);
  const { fitBooster } = await import('../../core/learn/booster');
  const [task, weightsAreCounts] = [
    classCount ? 'binary' : 'regression',
    audit.spec.weight === undefined,
  ] as const;
  return fitBooster(features, { ...goal, task, weightsAreCounts }, job);
}

/** Stands in for a model that does not exist or cannot be retrained: the script's own kind if we have it, else boosting. */
export async function trainStandIn(
  audit: OpenAudit,
  features: Table,
  goal: Goal,
  job: Job,
): Promise<Binding> {
  requireFeatures(features);
  const { isImitable, trainImitation } = await import('./imitation');
  if (goal.classCount > 2 || isImitable(audit, goal.classCount))
    return trainImitation(audit, features, goal, job);
  return { model: await trainBooster(audit, features, goal, job), rows: features, notes: [] };
}
