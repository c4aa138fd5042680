// Two sound programs differ in the last digits of their arithmetic. These notes say where that reaches a score.
import { quoteList } from '../../errors';
import type { Job } from '../../job';
import { rowsWhere } from '../../stats/indices';
import { binOf } from '../../stats/quantiles';
import { takeRows, type Cell, type Table } from '../../table/table';
import { encodeFeatures, requireNumber } from '../features';
import { withLevelTerms, type LinearParts } from '../level-terms';
import { linearMargins } from '../linear';
import type { Structure } from '../model';
import { predictMargins } from '../structured';
import { thresholdsByFeature, type TreeEnsemble } from '../trees';
import { spreadOf, tellingRows } from './sample';

/** Centring magnifies a mean's last digit by the ratio of mean to spread, so this leaves ample room. */
const LAST_DIGITS = 1e-11;
/** As a share of the spread of the margins. */
const NOTICEABLE = 1e-4;
const SAMPLED_ROWS = 500;

/** How far rounding may have moved any of these values. */
export const lastDigitsOf = (values: Float64Array): number =>
  LAST_DIGITS *
  values.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);

/** A sum is only as exact as the last digit of its largest terms. */
function cancellationNotes({ features, form }: LinearParts, rows: Table): string[] {
  const sample = takeRows(rows, tellingRows(rows, SAMPLED_ROWS));
  const values = encodeFeatures(features, sample);
  const sizes = linearMargins(
    { ...form, base: form.base.map(Math.abs), weights: form.weights.map((own) => own.map(Math.abs)) },
    values.map((own) => own.map(Math.abs)),
    sample.rowCount,
  );
  const error = spreadOf(sizes).max * (form.isFloat32 ? 2 ** -23 : 2 ** -52) * 2;
  const { deviation } = spreadOf(linearMargins(form, values, sample.rowCount));
  if (!(deviation > 0 && error > NOTICEABLE * deviation)) return [];
  const terms = values.map(
    (own, at) => lastDigitsOf(own) * Math.max(...form.weights.map((each) => Math.abs(each[at]))),
  );
  const largest = Math.max(...terms);
  const columns = features
    .filter((_, at) => terms[at] > largest / 100)
    .map(({ input }) => rows.columns[input].name);
  return [
    `Rounding may move each score by up to ${Number(error.toPrecision(2))}, here and in Python, because the model's weights on ${quoteList([...new Set(columns)], 4)} give huge terms that cancel. Drop columns that others determine, such as one level of each one-hot encoding, or fit with a penalty.`,
  ];
}

/** Rows whose leaves change when the last digits of the inexact features do. */
async function tieNotes(structure: Structure, trees: TreeEnsemble, rows: Table, job: Job) {
  const ties = [...thresholdsByFeature(trees)].flatMap(([tested, thresholds]) => {
    const feature = structure.features[tested];
    if (!structure.inexact?.includes(tested)) return [];
    const [values] = encodeFeatures([feature], rows);
    const slack = lastDigitsOf(values);
    const tied = rowsWhere(
      rows.rowCount,
      (row) => binOf(thresholds, values[row] - slack) !== binOf(thresholds, values[row] + slack),
    );
    return tied.length > 0 ? { feature, slack, tied } : [];
  });
  const [unsure, columns] = [new Set<number>(), new Set<string>()];
  for (const { feature, slack, tied } of ties) {
    const { input, encode = requireNumber } = feature;
    const marginsWith = (shift: number) => {
      const moved = { input, encode: (cell: Cell) => encode(cell) + shift };
      const features = structure.features.map((each) => (each === feature ? moved : each));
      return predictMargins({ ...structure, features }, takeRows(rows, tied), job);
    };
    const [lower, upper] = [await marginsWith(-slack), await marginsWith(slack)];
    lower.forEach((margin, at) => {
      if (margin === upper[at]) return;
      unsure.add(tied[Math.floor(at / trees.base.length)]);
      columns.add(rows.columns[input].name);
    });
  }
  if (unsure.size === 0) return [];
  return [
    `Rounding may give ${unsure.size.toLocaleString('en-US')} of these rows another score than in Python: their ${quoteList([...columns], 4)} lies right on a threshold of the trees, and the script's arithmetic could not be replayed to the last digit. If it fits a scaler, save that and the model as one Pipeline.`,
  ];
}

export async function roundingNotes(structure: Structure, rows: Table, job: Job): Promise<string[]> {
  const { features, predictor } = structure;
  if (predictor.kind === 'linear')
    return cancellationNotes(withLevelTerms({ features, form: predictor }), rows);
  return structure.inexact?.length ? tieNotes(structure, predictor, rows, job) : [];
}
