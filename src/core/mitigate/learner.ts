import { decide } from '../fairness/outcomes';
import type { Job } from '../job';
import { fitBooster } from '../learn/booster';
import { fitLinear } from '../learn/linear';
import { logisticRefitter } from '../learn/refit';
import type { LearnedModel, Training } from '../learn/training';
import { fitTree } from '../learn/tree';
import type { Model } from '../model/model';
import type { Table } from '../table/table';
import { byCell } from './cohort';
import type { Parity } from './parity';
import type { Oracle, Response } from './reductions';

export type Learner = (table: Table, training: Training, job: Job) => Promise<LearnedModel>;

const MOST_TREES = 100;
const MOST_LEAVES = 31;

/** The built-in learner most like the model: linear, one tree, or boosting of no more than its size. */
export function nearestLearner(model?: Model): Learner {
  const { predictor, scale } = model?.structure ?? {};
  if (predictor?.kind === 'linear') return fitLinear;
  if (!predictor) return fitBooster;
  const count = predictor.treeMargin.length;
  const leaves = Math.max(2, Math.round((predictor.treeStart[count] / count + 1) / 2));
  if (count === 1) return (table, training, job) => fitTree(table, { ...training, maxLeaves: leaves }, job);
  if (scale !== 'log-odds') return fitBooster;
  const trees = Math.min(count, MOST_TREES);
  const settings = {
    trees,
    maxLeaves: Math.min(leaves, MOST_LEAVES),
    learningRate: Math.min(0.3, 10 / trees),
  };
  return (table, training, job) => fitBooster(table, { ...training, ...settings }, job);
}

export interface Trained extends Response {
  readonly model: Model;
}

/** Learns to decide positive where that gains, each row weighted by how much is at stake. */
export function costSensitive(learn: Learner, table: Table, parity: Parity, job: Job): Oracle<Trained> {
  const { cohort } = parity;
  const { mass } = cohort;
  let refitter: ReturnType<typeof logisticRefitter> | undefined;
  const fit = async (signed: Float64Array) => {
    if (learn === fitLinear) {
      const refit = await (refitter ??= logisticRefitter(table, mass, job));
      const { model, margins } = await refit(signed);
      return { model, decided: decide(margins, 0) };
    }
    const [target, weights] = [signed.map((gain) => +(gain > 0)), signed.map(Math.abs)];
    const weightsAreCounts = cohort.people !== undefined && !cohort.weights;
    const model = await learn(table, { task: 'binary', target, weights, weightsAreCounts }, job);
    return { model, decided: decide(await model.predict(table, job), 0.5) };
  };
  return async (gains) => {
    const signed = byCell(cohort, gains);
    const { model, decided } = await fit(mass ? signed.map((gain, row) => gain * mass[row]) : signed);
    return { gains, model, selected: parity.selectedBy(decided) };
  };
}
