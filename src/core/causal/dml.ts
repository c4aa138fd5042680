import type { Job } from '../job';
import { binExamples } from '../learn/histogram';
import { clamp } from '../stats/clamp';
import { countTo } from '../stats/indices';
import { seededRandom } from '../stats/random';
import { weightedCovariance, weightedMean } from '../stats/sums';
import { crossFit, dealFolds, type Folds } from './cross-fit';
import { doublyRobust, partiallyLinear, type Moments } from './moments';
import { residuals, type Study } from './study';

/** One split of the rows into folds, and what the controls predict of each row from the other folds. */
export interface Split {
  readonly folds: Folds;
  readonly expectedTreatment: Float64Array;
  readonly treatmentResiduals: Float64Array;
  readonly outcomeResiduals: Float64Array;
  readonly partiallyLinear: Moments;
}

export interface SplitSettings {
  readonly folds?: number;
  readonly repeats?: number;
}

const FOLDS = 5;
const REPEATS = 3;
/** With more rows than this, the luck of the split is negligible and one is enough. */
const MOST_ROWS_REPEATED = 20_000;
const LEAST_PROPENSITY = 0.01;

/** Takes out of treatment and outcome what the controls predict, once for each repeat. */
export async function partialOut(study: Study, settings: SplitSettings, job: Job): Promise<Split[]> {
  const { controls, treatment, weights } = study;
  const { folds: count = FOLDS, repeats = weights.length > MOST_ROWS_REPEATED ? 1 : REPEATS } = settings;
  const binned = await binExamples(controls, countTo(weights.length), job);
  const random = seededRandom(study.seed);
  const splits: Split[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const folds = { controls, binned, count, foldOf: dealFolds(random, count, treatment) };
    const expectedTreatment = await crossFit(folds, treatment, weights, job);
    job.progress((repeat + 0.5) / repeats);
    const treatmentResiduals = residuals(treatment.values, expectedTreatment);
    const outcomeResiduals = await outcomeResidualsOf(study, folds, treatmentResiduals, job);
    job.progress((repeat + 1) / repeats);
    splits.push({
      folds,
      expectedTreatment,
      treatmentResiduals,
      outcomeResiduals,
      partiallyLinear: partiallyLinear(treatmentResiduals, outcomeResiduals, weights),
    });
  }
  return splits;
}

/**
 * A rough effect is taken out of the outcome before it is learnt, and put back after. Otherwise errors in
 * the expected treatment would pull the estimate towards zero, the more so the larger the effect.
 */
async function outcomeResidualsOf(study: Study, folds: Folds, treatmentResiduals: Float64Array, job: Job) {
  const { treatment, outcome, weights } = study;
  const [toOutcome, toTreatment] = [outcome, treatment].map(({ values }) =>
    weightedCovariance(treatmentResiduals, values, weights),
  );
  // A binary outcome is better learnt as it is, on the log-odds scale.
  const rough = outcome.isBinary || !(toTreatment > 0) ? 0 : toOutcome / toTreatment;
  const values = outcome.values.map((value, row) => value - rough * treatment.values[row]);
  const expected = await crossFit(folds, { ...outcome, values }, weights, job);
  return values.map((value, row) => value - expected[row] + rough * treatmentResiduals[row]);
}

/** Kept away from 0 and 1, and by less when one side of the treatment is rare. */
export function clippedPropensity({ treatment, weights }: Study, { expectedTreatment }: Split): Float64Array {
  const share = weightedMean(treatment.values, weights);
  const [least, most] = [
    Math.min(LEAST_PROPENSITY, share / 10),
    1 - Math.min(LEAST_PROPENSITY, (1 - share) / 10),
  ];
  return expectedTreatment.map((chance) => clamp(chance, least, most));
}

/** For a binary treatment: fits the outcome on each side, and scores every row in each split. */
export async function scoreArms(study: Study, splits: readonly Split[], job: Job) {
  const { treatment, outcome, weights } = study;
  const scores = [];
  for (const [at, split] of splits.entries()) {
    const fitArm = (arm: number) => {
      const own = weights.map((weight, row) => (treatment.values[row] === arm ? weight : 0));
      return crossFit(split.folds, outcome, own, job);
    };
    const propensity = clippedPropensity(study, split);
    const predictions = { propensity, ifUntreated: await fitArm(0), ifTreated: await fitArm(1) };
    scores.push(doublyRobust(treatment.values, outcome.values, predictions, weights));
    job.progress((at + 1) / splits.length);
  }
  return { ate: scores.map(({ ate }) => ate), att: scores.map(({ att }) => att) };
}

/** Each row's moments averaged over the splits. */
export function pooled(splits: readonly Moments[]): Moments {
  const mean = (key: keyof Moments) =>
    splits[0][key].map((_, row) => splits.reduce((sum, split) => sum + split[key][row], 0) / splits.length);
  return { exposure: mean('exposure'), response: mean('response') };
}
