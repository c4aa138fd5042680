// The marks of scaling in a column, and in the weights that a linear classifier gives it.
import type { Table } from '../../table/table';
import { encodeFeatures } from '../features';
import { linearMargins } from '../linear';
import type { Model } from '../model';
import { medianSize, spreadOf, type Spread } from './sample';

/** Log-odds beyond which a model is as good as certain: 99.3%. */
export const CERTAIN = 5;
export const ENOUGH_ROWS = 20;

export const SATURATED =
  'The model is all but certain on nearly every row, as when raw values meet weights fitted to scaled ones.';
export const RAW_WEIGHTS =
  'The columns look scaled, and the model scores them as if its weights had been fitted to raw values.';

export const looksRaw = ({ typical, distinct }: Spread) => typical > 2 && distinct > 2;

const isScaled = ({ mean, deviation, min, max, whole }: Spread) =>
  !whole &&
  ((Math.abs(mean) < 0.25 && Math.abs(deviation - 1) < 0.3) ||
    (min >= 0 && max <= 1 + 1e-9 && min < 0.05 && max > 0.75));

export function lookScaled(columns: readonly Spread[]): boolean {
  const continuous = columns.filter(({ distinct }) => distinct > 2);
  return (
    continuous.length > 0 &&
    !continuous.some(looksRaw) &&
    continuous.filter(isScaled).length >= 0.6 * continuous.length
  );
}

/** An input with a scaler of its own is judged by that scaler's statistics. */
export function takesAsIs({ inputs }: Model, input: number): boolean {
  const { type, trainedOn } = inputs[input];
  return type === 'number' && (trainedOn?.deviation ?? trainedOn?.max) === undefined;
}

/** By how many log-odds each row's class leads the next, and whether nearly all rows get the same class. */
export function decide(margins: Float64Array, width: number) {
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

/** What a linear classifier's weights say, with no label to go by. */
export function weightMismatch(model: Model, rows: Table): string | undefined {
  const { features = [], predictor: form } = model.structure ?? {};
  if (form?.kind !== 'linear' || form.onlyAdds || model.task === 'regression') return undefined;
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
