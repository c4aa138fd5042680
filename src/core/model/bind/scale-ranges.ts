// Compares columns with what the model remembers of their training values. A subset or drifted data may
// lie far from those too, so distance alone proves little; it counts together with the marks of scaling.
import { binOf } from '../../stats/quantiles';
import { cellNumber } from '../../table/cells';
import { mapColumn } from '../../table/build';
import type { Table } from '../../table/table';
import { encodeFeatures } from '../features';
import type { Model, ModelInput } from '../model';
import { CATEGORICAL } from '../trees';
import { isMultiple, medianSize, spreadOf, type Spread } from './sample';

/** Values that lay among the training values, against a column's. */
interface Comparison {
  readonly input: number;
  readonly data: Spread;
  readonly marks: Spread;
  /** What the marks were made from, unless they are split thresholds. */
  readonly statistics?: ModelInput['trainedOn'];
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
      statistics: trainedOn,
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

function marksLookScaled({ data, marks, statistics }: Comparison): boolean {
  if (statistics) {
    const { mean = NaN, deviation = NaN, min = NaN, max = NaN } = statistics;
    const standardized = Math.abs(mean) < 0.2 && Math.abs(deviation - 1) < 0.2;
    return (
      standardized || (mean > 0.1 && mean < 0.9 && deviation < 0.4) || (min >= 0 && max <= 1 && !data.whole)
    );
  }
  if (Math.max(-marks.min, marks.max) > SCALED_SIZE) return false;
  // Trees trained on rounded numbers split on them or halfway between.
  const { step } = data;
  if (step) return shareOf(marks, (mark) => !isMultiple(mark, step / 2)) > 0.4;
  return marks.max <= 1 || marks.min < 0;
}

/** Raw data against a model that was trained on scaled data. */
function tooLarge(comparison: Comparison): number {
  const { data, marks, statistics } = comparison;
  const ratio = data.typical / Math.max(-marks.min, marks.max, 1);
  const scaled = marksLookScaled(comparison);
  const varied = data.distinct >= ENOUGH_VALUES;
  // Counts are never negative, so a model that often splits below zero was not trained on them.
  const counts = data.whole && data.min >= 0 && data.distinct >= 3;
  if (scaled && counts && !statistics && marks.distinct >= 3 && shareOf(marks, (mark) => mark < 0) >= 0.2)
    return WRONG;

  if (!marksAreIdle(comparison)) return FITS;
  if (scaled && ratio >= 4 && (data.whole || data.typical > SCALED_SIZE))
    return data.distinct >= 3 || ratio >= 20 ? WRONG : DOUBTFUL;
  if (scaled && ratio >= 2.5 && data.step && varied && marks.min < 1 && !statistics) return WRONG;
  if (varied && marks.distinct >= 3 && ratio >= (marks.distinct >= MANY_SPLITS ? 20 : 100)) return WRONG;
  return varied && ratio >= (scaled ? (data.step ? 1.5 : 3) : 5) ? DOUBTFUL : FITS;
}

/** Scaled data against a model that was trained on raw data, or that scales for itself. */
function tooSmall(comparison: Comparison): number {
  const { data, marks } = comparison;
  if (data.typical === 0 || !marksAreIdle(comparison)) return FITS;
  const reach = Math.max(-data.min, data.max);
  const usual = medianSize(marks.values);
  const varied = data.distinct >= ENOUGH_VALUES;
  if (varied && marks.distinct >= MANY_SPLITS && marks.min >= 20 * Math.max(reach, 1)) return WRONG;

  const centred = shareOf(data, (value) => value < 0) >= 0.2 && data.typical < 3 && marks.mean > 0;
  const inUnitRange = data.min >= 0 && reach <= 1 + 1e-9;
  if (data.whole || !(centred || inUnitRange)) return FITS;
  const ratio = usual / Math.max(reach, 1);
  // Rare large values, standardised, can also leave all splits far above most rows.
  if (varied && usual > SCALED_SIZE && ratio >= (centred ? 3 : 10)) return WRONG;
  const spans = centred ? data.max > 1 : data.max - data.min > 0.5;
  return usual > SCALED_SIZE || (varied && spans && ratio >= 1.5) ? DOUBTFUL : FITS;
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
  // Flags are often left unscaled, so they have no vote.
  const telling = countInputs(
    judged.filter(({ data, verdict }) => verdict !== FITS || !(data.whole && data.min >= 0 && data.max <= 1)),
  );
  if (misfits.at(0)?.verdict !== WRONG && countInputs(misfits) < Math.max(2, telling / 2)) return undefined;

  const [{ input, data, marks, statistics }] = misfits;
  const others = countInputs(misfits) - 1;
  return (
    `Column "${rows.columns[input].name}" holds ${rangeOf(data)}, but the model ${statistics ? 'was trained on about' : 'splits it at'} ` +
    `${rangeOf(marks)}${others > 0 ? `, and ${others} more ${others > 1 ? 'columns differ' : 'column differs'} too` : ''}.`
  );
}
