// Linear models and networks keep no ranges, so the wrong scale shows only in what they predict.
import { InputError } from '../../errors';
import type { Job } from '../../job';
import type { Column, Table } from '../../table/table';
import { logit } from '../link';
import type { Model } from '../model';
import { sumOf } from './cells';
import { labelFit } from './label-fit';
import { medianSize, spreadOf, type Spread } from './sample';
import {
  CERTAIN,
  decide,
  ENOUGH_ROWS,
  lookScaled,
  looksRaw,
  RAW_WEIGHTS,
  SATURATED,
  takesAsIs,
  weightMismatch,
} from './scale-weights';

/** A deviation of probabilities that weights fitted to raw values hardly reach on scaled ones. */
const LIVELY = 0.17;

const BETTER_SCALED =
  'The model predicts the label well once the numeric columns are scaled, and badly as they are.';
const STUCK = 'The model predicts the same for every row, but not once the numeric columns are scaled.';
const RUNAWAY =
  'The predictions are far larger than the intercept, as when raw values meet weights fitted to scaled ones.';

/** Unlike the upper tail of a standardised column, or a raw column that scaling would change little. */
const isSurelyRaw = (spread: Spread) =>
  looksRaw(spread) &&
  spread.deviation > 3 &&
  spread.min >= 0 &&
  (spread.step !== undefined || spread.typical > 15);

/** The scores after standardising the columns, and after scaling them from 0 to 1. */
async function rescaledScores(model: Model, rows: Table, spreads: readonly (Spread | undefined)[], job: Job) {
  const scalers = [
    (value: number, { mean, deviation }: Spread) => (value - mean) / deviation,
    (value: number, { min, max }: Spread) => (value - min) / (max - min),
  ];
  const trials: Float64Array[] = [];
  for (const scale of scalers) {
    const columns = rows.columns.map((column, i) => {
      const spread = spreads[i];
      return column.kind === 'numeric' && spread && spread.distinct > 2
        ? { ...column, values: column.values.map((value) => scale(value, spread)) }
        : column;
    });
    try {
      trials.push(await model.predict({ ...rows, columns }, job));
    } catch (error) {
      // A model that refuses scaled values, such as one with integer inputs, was not trained on them.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return trials;
}

function leadsOf({ outputCount }: Model, scores: Float64Array) {
  const clipped = scores.map((score) => Math.min(Math.max(score, 1e-12), 1 - 1e-12));
  return decide(clipped.map(outputCount === 1 ? logit : Math.log), outputCount);
}

/** How much the scores differ from row to row: the mean deviation of the outputs. */
function variation({ outputCount }: Model, scores: Float64Array): number {
  const deviationOf = (output: number) =>
    spreadOf(scores.filter((_, i) => i % outputCount === output)).deviation;
  return sumOf(Array.from({ length: outputCount }, (_, output) => deviationOf(output))) / outputCount;
}

/** Whether a model is stuck or runs away on the columns as they are, and behaves once they are scaled. */
function responseMismatch(
  model: Model,
  columns: readonly Spread[],
  scores: Float64Array,
  trials: Float64Array[],
) {
  const [raw, ...others] = [scores, ...trials].map((some) => variation(model, some));
  const scaled = Math.max(0, ...others);
  if (model.task !== 'regression') {
    const { leads, oneSided } = leadsOf(model, scores);
    const certain = leads.filter((lead) => lead > 2 * CERTAIN).length >= 0.9 * leads.length;
    const stuck = certain || (oneSided && raw < 0.3 * scaled);
    return !model.structure && stuck && scaled > LIVELY ? SATURATED : undefined;
  }
  if (scaled === 0) return undefined;
  const { min, max, mean, typical: usual } = spreadOf(trials[0]);
  // Far from all its training rows, a kernel model falls back on a middling value.
  if (raw < 1e-6 * scaled) return min < scores[0] && scores[0] < max ? STUCK : undefined;
  // Fitted to raw values, narrow columns get large weights even by chance, and would move the scaled scores.
  const widest = Math.max(...columns.map(({ deviation }) => deviation));
  const narrow = columns.filter(({ deviation }) => deviation > 0 && 30 * deviation < widest);
  // Any model without an intercept seems to run away, and a network fitted to raw values learns next to none.
  const hasIntercept = Math.abs(mean) > (model.structure ? 1e-6 * scaled : 3);
  const runsAway =
    raw > (model.structure ? 1000 : 3000) * scaled && medianSize(scores) > 10 * usual && scaled > 0.2 * usual;
  return narrow.length > 1 && hasIntercept && runsAway ? RUNAWAY : undefined;
}

/** Says how a model's scores betray columns on the wrong scale, if they do. `label` has the same rows. */
export async function scoreMismatch(
  model: Model,
  rows: Table,
  label: Column | undefined,
  job: Job,
): Promise<string | undefined> {
  const { structure, task } = model;
  if (structure?.predictor.kind === 'trees') return undefined;
  if (rows.rowCount < ENOUGH_ROWS) return weightMismatch(model, rows);
  const spreads = rows.columns.map((column, i) =>
    column.kind === 'numeric' && takesAsIs(model, i) ? spreadOf(column.values) : undefined,
  );
  const plain = spreads.filter((spread) => spread !== undefined);
  const surelyRaw = plain.some(isSurelyRaw);
  if (plain.length === 0 || !(label || surelyRaw)) return weightMismatch(model, rows);

  const scores = await model.predict(rows, job);
  // NaN where there is no label, or it does not vary.
  const errorOf = label ? labelFit(model, label, rows.rowCount) : () => NaN;
  const error = errorOf(scores);
  if (error <= 0.95) return undefined;
  const trials = plain.some(looksRaw) ? await rescaledScores(model, rows, spreads, job) : [];
  if (trials.map(errorOf).some((after) => after < 0.9 && after < 0.85 * error)) return BETTER_SCALED;
  const response = surelyRaw ? responseMismatch(model, plain, scores, trials) : undefined;
  if (response || error < 1.02) return response;
  const offCentre = error > 1 && (task === 'regression' ? error > 3 : leadsOf(model, scores).oneSided);
  return offCentre && lookScaled(plain) ? RAW_WEIGHTS : weightMismatch(model, rows);
}
