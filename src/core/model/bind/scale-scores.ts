// Linear models and networks keep no ranges, so the wrong scale shows only in what they predict.
import { InputError } from '../../errors';
import type { Job } from '../../job';
import type { Column, Table } from '../../table/table';
import { encodeFeatures } from '../features';
import { linearMargins, type LinearForm } from '../linear';
import { logit } from '../link';
import type { Feature, Model } from '../model';
import { labelFit } from './label-fit';
import { medianSize, spreadOf, type Spread } from './sample';

/** Log-odds beyond which a model is as good as certain: 99.3%. */
const CERTAIN = 5;
const ENOUGH_ROWS = 20;

const BETTER_SCALED =
  'The model predicts the label well once the numeric columns are scaled, and badly as they are.';
const SATURATED =
  'The model is all but certain on nearly every row, as when raw values meet weights fitted to scaled ones.';
const RAW_WEIGHTS =
  'The columns look scaled, and the model scores them as if its weights had been fitted to raw values.';

const looksRaw = ({ typical, distinct }: Spread) => typical > 2 && distinct > 2;

const isScaled = ({ mean, deviation, min, max, whole }: Spread) =>
  !whole &&
  ((Math.abs(mean) < 0.25 && Math.abs(deviation - 1) < 0.3) ||
    (min >= 0 && max <= 1 + 1e-9 && min < 0.05 && max > 0.75));

function lookScaled(columns: readonly Spread[]): boolean {
  const continuous = columns.filter(({ distinct }) => distinct > 2);
  return (
    continuous.length > 0 &&
    !continuous.some(looksRaw) &&
    continuous.filter(isScaled).length >= 0.6 * continuous.length
  );
}

/** An input with a scaler of its own is judged by that scaler's statistics. */
function takesAsIs({ inputs }: Model, input: number): boolean {
  const { type, trainedOn } = inputs[input];
  return type === 'number' && (trainedOn?.deviation ?? trainedOn?.max) === undefined;
}

/** By how many log-odds each row's class leads the next, and whether nearly all rows get the same class. */
function decide(margins: Float64Array, width: number) {
  const rows = Array.from({ length: margins.length / width }, (_, row) => [
    ...(width === 1 ? [0] : []),
    ...margins.subarray(row * width, (row + 1) * width),
  ]);
  const wins = rows[0].map(() => 0);
  const leads = Float64Array.from(rows, (row) => {
    const [first, second] = row.toSorted((a, b) => b - a);
    wins[row.indexOf(first)]++;
    return first - second;
  });
  return { leads, oneSided: Math.max(...wins) >= 0.95 * rows.length };
}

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

/** What a linear classifier's weights say, with no label to go by. */
function weightMismatch(
  model: Model,
  features: readonly Feature[],
  form: LinearForm,
  rows: Table,
): string | undefined {
  const values = encodeFeatures(features, rows);
  const columns = features.flatMap(({ input }, i) =>
    takesAsIs(model, input)
      ? { ...spreadOf(values[i]), weight: Math.max(...form.weights.map((weights) => Math.abs(weights[i]))) }
      : [],
  );
  const { leads, oneSided } = decide(linearMargins(form, values, rows.rowCount), form.base.length);
  const lead = medianSize(leads);
  const leastLead = CERTAIN * (rows.rowCount < ENOUGH_ROWS ? 20 : oneSided ? 2 : 10);
  // Fitted to raw values, the intercept would have offset their size.
  const unbalanced = lead > leastLead && lead > 3 * Math.max(...form.base.map(Math.abs));
  if (unbalanced && columns.some(({ typical, weight }) => typical >= 3 && weight * typical > 2))
    return SATURATED;

  if (rows.rowCount < ENOUGH_ROWS || !lookScaled(columns)) return undefined;
  const { mean, deviation } = spreadOf(leads);
  // A weight this small, and this much smaller than chance makes them, belongs to a column in the thousands.
  const weights = Float64Array.from(columns, ({ weight }) => weight).filter((weight) => weight > 0);
  const usual = medianSize(weights);
  const limit = usual < 0.005 ? 1e-4 : Math.min(5e-4, usual / (100 * weights.length));
  const negligible = (deviation < 0.5 || lead > 3) && weights.some((weight) => weight < limit);
  return negligible || (oneSided && mean > 1 && mean > 12 * deviation) ? RAW_WEIGHTS : undefined;
}

function leadsOf({ outputCount }: Model, scores: Float64Array) {
  const clipped = scores.map((score) => Math.min(Math.max(score, 1e-12), 1 - 1e-12));
  return decide(clipped.map(outputCount === 1 ? logit : Math.log), outputCount);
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
  const byWeights = () =>
    structure?.predictor.kind === 'linear' && task !== 'regression'
      ? weightMismatch(model, structure.features, structure.predictor, rows)
      : undefined;
  if (rows.rowCount < ENOUGH_ROWS || (!label && (structure || task === 'regression'))) return byWeights();

  const spreads = rows.columns.map((column, i) =>
    column.kind === 'numeric' && takesAsIs(model, i) ? spreadOf(column.values) : undefined,
  );
  const plain = spreads.filter((spread) => spread !== undefined);
  if (plain.length === 0) return undefined;
  const scores = await model.predict(rows, job);
  const trials = async () => (plain.some(looksRaw) ? rescaledScores(model, rows, spreads, job) : []);

  if (!label) {
    const { leads, oneSided } = leadsOf(model, scores);
    if (!oneSided || leads.filter((lead) => lead > 2 * CERTAIN).length < 0.9 * leads.length) return undefined;
    const relents = (await trials())
      .map((trial) => leadsOf(model, trial))
      .some((after) => medianSize(after.leads) < CERTAIN && spreadOf(after.leads).distinct >= ENOUGH_ROWS);
    return relents ? SATURATED : undefined;
  }

  const errorOf = labelFit(model, label, rows.rowCount);
  const error = errorOf(scores);
  if (!(error > 0.95)) return undefined;
  if ((await trials()).map(errorOf).some((after) => after < 0.97 && after < 0.85 * error))
    return BETTER_SCALED;
  if (error < 1.02) return undefined;
  const offCentre = task === 'regression' ? error > 3 : leadsOf(model, scores).oneSided;
  return offCentre && lookScaled(plain) ? RAW_WEIGHTS : byWeights();
}
