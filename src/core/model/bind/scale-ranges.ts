// Compares columns with what the model remembers of their training values. A subset or drifted data may
// lie far from those too, so distance alone proves little; it counts together with the marks of scaling.
import { binOf } from '../../stats/quantiles';
import { cellNumber } from '../../table/cells';
import { mapColumn } from '../../table/build';
import type { Table } from '../../table/table';
import { encodeFeatures } from '../features';
import type { Model, ModelInput } from '../model';
import { CATEGORICAL } from '../trees';
import { medianSize, spreadOf, type Spread } from './sample';

/** Values that lay among the training values, against a column's. */
interface Comparison {
  readonly input: number;
  readonly data: Spread;
  readonly marks: Spread;
  /** The marks are split thresholds, not made up from statistics. */
  readonly splits: boolean;
}

const FITS = 0;
/** Enough to refuse only when most columns agree. */
const DOUBTFUL = 1;
const WRONG = 2;

const MANY_SPLITS = 8;
const ENOUGH_VALUES = 5;
/** Standardised values rarely pass this. */
const SCALED_SIZE = 15;

function statisticMarks({ mean, deviation, min, max }: NonNullable<ModelInput['trainedOn']>): number[] {
  if (mean !== undefined) return [-0.5, 0, 0.5, 1, 2].map((step) => mean + step * (deviation ?? 0));
  return min === undefined || max === undefined
    ? []
    : [0.1, 0.3, 0.5, 0.7, 0.9].map((step) => min + step * (max - min));
}

function statisticComparisons({ inputs }: Model, rows: Table): Comparison[] {
  return inputs.flatMap(({ type, trainedOn }, input) => {
    if (type !== 'number' || !trainedOn) return [];
    const column = mapColumn(rows.columns[input], (cell) => cellNumber(cell) ?? NaN);
    if (column.kind !== 'numeric') return [];
    return {
      input,
      data: spreadOf(column.values),
      marks: spreadOf(Float64Array.from(statisticMarks(trainedOn))),
      splits: false,
    };
  });
}

function splitComparisons({ inputs, structure }: Model, rows: Table): Comparison[] {
  if (structure?.predictor.kind !== 'trees') return [];
  const { feature, threshold, flags } = structure.predictor;
  const thresholds = structure.features.map(({ input }) =>
    inputs[input].type === 'number' ? new Set<number>() : undefined,
  );
  const stride = Math.ceil(feature.length / 200_000);
  for (let node = 0; node < feature.length; node += stride) {
    // Splits that only tell zero or missing from the rest say nothing of scale.
    const size = Math.abs(threshold[node]);
    if (feature[node] >= 0 && !(flags[node] & CATEGORICAL) && size > 1e-30 && size < 1e30) {
      thresholds[feature[node]]?.add(Math.fround(threshold[node]));
    }
  }
  return structure.features.flatMap((source, i) => {
    if (!thresholds[i]?.size) return [];
    const [values] = encodeFeatures([source], rows);
    return {
      input: source.input,
      data: spreadOf(values),
      marks: spreadOf(Float64Array.from(thresholds[i])),
      splits: true,
    };
  });
}

const shareOf = ({ values }: Spread, test: (value: number) => boolean) =>
  values.filter(test).length / values.length;

/** Whether nearly all marks fall outside the data or into one gap in it, so that they cannot tell rows apart. */
function marksAreIdle({ data, marks }: Comparison): boolean {
  const perGap = new Map<number, number>();
  for (const mark of marks.values) {
    const gap = binOf(data.values, mark);
    perGap.set(gap, (perGap.get(gap) ?? 0) + 1);
  }
  const outside = (perGap.get(0) ?? 0) + (perGap.get(data.values.length) ?? 0);
  if (marks.values.length < 3) return outside === marks.values.length;
  // Zeros in raw data cut scaled marks in two.
  const belowAll = data.min === 0 ? (perGap.get(0) ?? 0) : 0;
  perGap.delete(0);
  return Math.max(outside, belowAll + Math.max(0, ...perGap.values())) >= 0.8 * marks.values.length;
}

/** Raw data against a model that was trained on scaled data. */
function tooLarge(comparison: Comparison): number {
  const { data, marks, splits } = comparison;
  const reach = Math.max(-marks.min, marks.max);
  const ratio = data.typical / reach;
  // Trees trained on whole numbers split on them or halfway between.
  const offGrid =
    splits && data.whole && shareOf(marks, (mark) => Math.abs(2 * mark - Math.round(2 * mark)) > 1e-3) > 0.6;
  const centred =
    data.min >= 0 &&
    shareOf(marks, (mark) => mark < 0) >= (splits ? 0.2 : 0.1) &&
    (splits || Math.abs(marks.values[1]) < 0.5);
  const marksLookScaled =
    reach < SCALED_SIZE && (offGrid || centred || (reach < 1 && !marks.whole && marks.distinct > 1));

  if (marksLookScaled && offGrid && centred && marks.distinct >= 3 && data.distinct >= 3) return WRONG;
  if (!marksAreIdle(comparison)) return FITS;
  if (marksLookScaled && ratio >= 4 && data.distinct >= 3) return WRONG;
  if (
    data.distinct >= ENOUGH_VALUES &&
    marks.distinct >= 3 &&
    ratio >= (marks.distinct >= MANY_SPLITS ? 20 : 100)
  )
    return WRONG;
  return (marksLookScaled ? ratio >= 1.5 : ratio >= 5 && data.distinct >= ENOUGH_VALUES) ? DOUBTFUL : FITS;
}

/** Scaled data against a model that was trained on raw data, or that scales for itself. */
function tooSmall(comparison: Comparison): number {
  const { data, marks, splits } = comparison;
  if (data.typical === 0) return FITS;
  const reach = Math.max(-data.min, data.max);
  const usual = medianSize(marks.values);
  const ratio = usual / reach;
  const centred =
    shareOf(data, (value) => value < 0) >= 0.2 && (splits ? marks.min > 0 : marks.values[1] > 0);
  const dataLooksScaled = !data.whole && (centred ? data.typical < 3 : data.min >= 0 && reach <= 1 + 1e-9);

  if (!marksAreIdle(comparison)) return FITS;
  if (dataLooksScaled && ratio >= (centred ? 3 : 10) && data.distinct >= ENOUGH_VALUES) return WRONG;
  if (data.distinct >= ENOUGH_VALUES && marks.distinct >= MANY_SPLITS && marks.min >= 20 * reach)
    return WRONG;
  return dataLooksScaled && ratio >= 1.5 ? DOUBTFUL : FITS;
}

const rangeOf = ({ min, max }: Spread) =>
  [...new Set([min, max].map((value) => Number(value.toPrecision(3))))].join(' to ');

/** Says how the columns miss the model's split ranges or scaler statistics, if they do. */
export function rangeMismatch(model: Model, rows: Table): string | undefined {
  const judged = [...statisticComparisons(model, rows), ...splitComparisons(model, rows)]
    .filter(({ data, marks }) => data.distinct > 0 && marks.distinct > 0)
    .map((comparison) => ({ ...comparison, verdict: Math.max(tooLarge(comparison), tooSmall(comparison)) }));
  const misfits = judged.filter(({ verdict }) => verdict !== FITS).sort((a, b) => b.verdict - a.verdict);
  const countInputs = (list: readonly Comparison[]) => new Set(list.map(({ input }) => input)).size;
  // Flags and other two-valued columns look the same on any scale.
  const telling = countInputs(judged.filter(({ data, verdict }) => verdict !== FITS || data.distinct > 2));
  if (misfits.at(0)?.verdict !== WRONG && countInputs(misfits) < Math.max(2, telling / 2)) return undefined;

  const [{ input, data, marks, splits }] = misfits;
  const others = countInputs(misfits) - 1;
  return (
    `Column "${rows.columns[input].name}" holds ${rangeOf(data)}, but the model ${splits ? 'splits it at' : 'was trained on about'} ` +
    `${rangeOf(marks)}${others > 0 ? `, and ${others} more ${others > 1 ? 'columns differ' : 'column differs'} too` : ''}.`
  );
}
