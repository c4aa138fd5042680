// Linear models and networks keep no ranges, so the wrong scale shows only in what they predict.
import { InputError } from '../../errors';
import type { Job } from '../../job';
import { cellNumber, isMissing } from '../../table/cells';
import { cellAt, type Cell, type Column, type NumericColumn, type Table } from '../../table/table';
import { encodeFeatures } from '../features';
import { linearMargins, type LinearForm } from '../linear';
import { logit, sigmoid } from '../link';
import type { Model, Structure } from '../model';
import { sumOf } from './cells';
import { medianSize, spreadOf, type Spread } from './sample';

/** Log-odds beyond which a model is as good as certain: 99.3%. */
const CERTAIN = 5;
const ENOUGH_ROWS = 20;

const looksRaw = ({ typical }: Spread) => typical > 2;

const looksScaled = ({ mean, deviation, min, max, whole }: Spread) =>
  !whole &&
  ((Math.abs(mean) < 0.5 && deviation > 0.5 && deviation < 2) ||
    (min >= 0 && max <= 1 + 1e-9 && max - min > 0.5));

function tally(cells: readonly Cell[]): number[] {
  const counts = new Map<Cell, number>();
  for (const cell of cells) if (!isMissing(cell)) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return [...counts.values()];
}

/** How many of these labels differ from their commonest one. */
const dissent = (labels: readonly Cell[]) => sumOf(tally(labels)) - Math.max(0, ...tally(labels));

/** The class of each row, and the log-odds by which it leads the next. */
function decide(margins: Float64Array, width: number) {
  const rows = Array.from({ length: margins.length / width }, (_, row) => [
    ...(width === 1 ? [0] : []),
    ...margins.subarray(row * width, (row + 1) * width),
  ]);
  const ranked = rows.map((row) => row.toSorted((a, b) => b - a));
  return {
    choices: rows.map((row, i) => row.indexOf(ranked[i][0])),
    leads: Float64Array.from(ranked, ([first, second]) => first - second),
  };
}

/** Whether the labels bear out the model's certainty. Undefined when they cannot tell. */
function certaintyHolds(
  choices: readonly number[],
  leads: Float64Array,
  labels?: readonly Cell[],
): boolean | undefined {
  if (!labels || labels.length < ENOUGH_ROWS) return undefined;
  const certain = [...labels.keys()].filter((row) => leads[row] > CERTAIN);
  const wrong = sumOf(
    [...new Set(choices)].map((choice) =>
      dissent(certain.filter((row) => choices[row] === choice).map((row) => labels[row])),
    ),
  );
  if (wrong > 0.12 * certain.length) return false;
  return wrong <= dissent(certain.map((row) => labels[row])) / 2 ? true : undefined;
}

const SATURATED =
  'The model is all but certain on nearly every row, as when raw values meet weights fitted to scaled ones.';
const FLAT =
  'The columns look scaled, and the model gives all rows much the same score, as when its weights were fitted to raw values.';

interface LinearEvidence {
  readonly form: LinearForm;
  readonly margins: Float64Array;
  /** The numeric columns that the model takes as they are, with their largest weight. */
  readonly columns: readonly (Spread & { weight: number })[];
  readonly labels?: readonly Cell[];
}

const allLookScaled = ({ columns }: LinearEvidence) => {
  const continuous = columns.filter(({ distinct }) => distinct > 2);
  return continuous.length > 0 && continuous.filter(looksScaled).length >= 0.75 * continuous.length;
};

function classifierMismatch(evidence: LinearEvidence): string | undefined {
  const { form, margins, columns, labels } = evidence;
  const { choices, leads } = decide(margins, form.base.length);
  const lead = medianSize(leads);
  const oneSided = dissent(choices) <= 0.05 * choices.length;

  if (lead > CERTAIN && columns.some((column) => looksRaw(column) && column.weight * column.typical > 2)) {
    // Fitted to raw values, the intercept would have offset their size.
    const unbalanced =
      lead > 3 * Math.max(...form.base.map(Math.abs)) && lead > (oneSided ? 2 : 10) * CERTAIN;
    const varied = choices.length >= ENOUGH_ROWS || lead > 20 * CERTAIN;
    if (!(certaintyHolds(choices, leads, labels) ?? !(unbalanced && varied))) return SATURATED;
  }
  if (!oneSided || choices.length < ENOUGH_ROWS || !allLookScaled(evidence)) return undefined;
  const { mean, deviation } = spreadOf(leads);
  if (labels && dissent(labels) > 0) {
    const predicted = sumOf(leads.map((value) => sigmoid(-value))) / leads.length;
    const gap = Math.abs(logit(predicted) - logit(dissent(labels) / labels.length));
    if (gap < 0.5) return undefined;
    if (gap > 1.5 && mean > 3 * deviation) return FLAT;
  }
  const negligible = deviation < 0.1 && columns.some(({ weight }) => weight > 0 && weight < 1e-4);
  return negligible || (mean > 1 && mean > 12 * deviation) ? FLAT : undefined;
}

function regressorMismatch(evidence: LinearEvidence): string | undefined {
  const { margins, columns, labels = [] } = evidence;
  const truth = spreadOf(Float64Array.from(labels, (label) => cellNumber(label) ?? NaN));
  if (truth.distinct < ENOUGH_ROWS) return undefined;
  const predicted = spreadOf(margins);
  const bias = Math.abs(predicted.mean - truth.mean) / truth.deviation;
  const stretch = predicted.deviation / truth.deviation;
  const wrong = allLookScaled(evidence)
    ? bias > 1 && stretch < 0.2
    : columns.some(looksRaw) && (stretch > 5 || (bias > 5 && stretch > 1.5));
  if (!wrong) return undefined;
  const summary = ({ mean, deviation }: Spread) => `${mean.toPrecision(3)} ± ${deviation.toPrecision(2)}`;
  return `The model predicts ${summary(predicted)} where the label is ${summary(truth)}.`;
}

function linearMismatch(
  model: Model,
  { features, scale }: Structure,
  form: LinearForm,
  rows: Table,
  labels?: readonly Cell[],
) {
  const values = encodeFeatures(features, rows);
  const columns = features.flatMap(({ input }, i) => {
    if (!takesAsIs(model, input)) return [];
    return {
      ...spreadOf(values[i]),
      weight: Math.max(...form.weights.map((weights) => Math.abs(weights[i]))),
    };
  });
  const evidence = { form, margins: linearMargins(form, values, rows.rowCount), columns, labels };
  if (model.task !== 'regression') return classifierMismatch(evidence);
  return scale === 'value' ? regressorMismatch(evidence) : undefined;
}

/** An input with a scaler of its own is judged by that scaler's statistics. */
function takesAsIs({ inputs }: Model, input: number): boolean {
  const { type, trainedOn } = inputs[input];
  return type === 'number' && (trainedOn?.deviation ?? trainedOn?.max) === undefined;
}

function standardized(column: NumericColumn): Column {
  const { mean, deviation, distinct } = spreadOf(column.values);
  return distinct > 2
    ? { ...column, values: column.values.map((value) => (value - mean) / deviation) }
    : column;
}

/** A black box is suspect when it is certain on the data as it is, and stops being so once that is standardised. */
async function blackBoxMismatch(model: Model, rows: Table, labels: readonly Cell[] | undefined, job: Job) {
  const plain = rows.columns.filter(
    (column, i): column is NumericColumn => column.kind === 'numeric' && takesAsIs(model, i),
  );
  if (rows.rowCount < ENOUGH_ROWS || !plain.some(({ values }) => looksRaw(spreadOf(values))))
    return undefined;
  const decisionsOn = async (table: Table) => {
    const scores = (await model.predict(table, job)).map((score) =>
      Math.min(Math.max(score, 1e-12), 1 - 1e-12),
    );
    return decide(scores.map(model.outputCount === 1 ? logit : Math.log), model.outputCount);
  };
  const { choices, leads } = await decisionsOn(rows);
  if (
    leads.filter((lead) => lead > CERTAIN).length < 0.9 * leads.length ||
    certaintyHolds(choices, leads, labels)
  )
    return undefined;
  const columns = rows.columns.map((column) =>
    plain.includes(column as NumericColumn) ? standardized(column as NumericColumn) : column,
  );
  // A model that refuses standardised values, such as one with integer inputs, was not trained on them.
  const after = await decisionsOn({ ...rows, columns }).catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
  return after && medianSize(after.leads) < CERTAIN && spreadOf(after.leads).distinct > ENOUGH_ROWS / 2
    ? SATURATED
    : undefined;
}

/** Says how a model's scores betray columns on the wrong scale, if they do. `label` has the same rows. */
export async function scoreMismatch(
  model: Model,
  rows: Table,
  label: Column | undefined,
  job: Job,
): Promise<string | undefined> {
  const labels = label && Array.from({ length: rows.rowCount }, (_, row) => cellAt(label, row));
  const { structure } = model;
  if (structure?.predictor.kind === 'linear')
    return linearMismatch(model, structure, structure.predictor, rows, labels);
  return structure || model.task === 'regression' ? undefined : blackBoxMismatch(model, rows, labels, job);
}
