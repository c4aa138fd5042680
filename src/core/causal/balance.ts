import { weightedCorrelation, weightedMean, weightedVariance } from '../stats/sums';
import { coarsen } from '../table/coarse';
import type { Column } from '../table/table';
import { clippedPropensity, type Split } from './dml';
import type { Study } from './study';

/**
 * How closely a control goes with the treatment, before and after adjusting: a standardised mean
 * difference for a binary treatment, else a correlation. A category is as bad as its worst level.
 */
export interface Balance {
  readonly column: string;
  readonly before: number;
  readonly after: number;
}

/** The usual bound, for either measure. */
export const BALANCED = 0.1;
const MOST_LEVELS = 12;

/** A column as numbers: itself with gaps at its mean, or an indicator for each common level. */
export function numericForms(column: Column): Float64Array[] {
  if (column.kind === 'numeric') {
    const present = column.values.filter(Number.isFinite);
    const mean = present.reduce((sum, value) => sum + value / present.length, 0);
    const filled = column.values.map((value) => (Number.isFinite(value) ? value : mean));
    if (present.length === filled.length) return [filled];
    return [filled, column.values.map((value) => Number(Number.isNaN(value)))];
  }
  const { codes, count } = coarsen(column, 0, MOST_LEVELS);
  return Array.from({ length: count }, (_, level) =>
    new Float64Array(codes).map((code) => +(code === level)),
  );
}

/** The least balanced control first. */
export function balanceOf(study: Study, split: Split): Balance[] {
  const { treatment, weights } = study;
  const measure = treatment.isBinary
    ? meanDifferences(study, clippedPropensity(study, split))
    : (values: Float64Array) =>
        [treatment.values, split.treatmentResiduals].map((own) => weightedCorrelation(values, own, weights));
  return study.controls.columns
    .map((column) => {
      const pairs = numericForms(column)
        .filter((values) => values.some((value) => value !== values[0]))
        .map(measure);
      const worst = (at: number) => Math.max(0, ...pairs.map((pair) => Math.abs(pair[at])));
      return { column: column.name, before: worst(0), after: worst(1) };
    })
    .sort((a, b) => b.before - a.before);
}

/** Over the pooled deviation, plain and with inverse-propensity weights (Austin and Stuart, 2015). */
function meanDifferences({ treatment, weights }: Study, propensity: Float64Array) {
  const plain = [0, 1].map((arm) =>
    weights.map((weight, row) => (treatment.values[row] === arm ? weight : 0)),
  );
  const adjusted = plain.map((own, arm) =>
    own.map((weight, row) => weight / (arm ? propensity[row] : 1 - propensity[row])),
  );
  return (values: Float64Array) => {
    const within = (weightedVariance(values, plain[0]) + weightedVariance(values, plain[1])) / 2;
    // A copy of the treatment has no spread within either side.
    const deviation = Math.sqrt(Math.max(within, weightedVariance(values, weights) / 100));
    return [plain, adjusted].map(
      ([untreated, treated]) => (weightedMean(values, treated) - weightedMean(values, untreated)) / deviation,
    );
  };
}
