// Histogram boosters cut midway between two training values, in float64. Their thresholds thus record the last bits of those values.
import type { Binding } from '../model/bind/bind';
import { lastDigitsOf } from '../model/bind/rounding';
import { encodeFeatures } from '../model/features';
import { below } from '../model/thresholds';
import { thresholdsByFeature, type TreeEnsemble } from '../model/trees';
import { tally } from '../prepare/statistics';
import { binOf } from '../stats/quantiles';
import { columnOf } from '../table/build';

type IsCut = (threshold: number, low: number, high: number) => boolean;

const IS_CUT: Record<NonNullable<TreeEnsemble['cuts']>, IsCut> = {
  'above midpoints': (threshold, low, high) => below(threshold) === (low + high) / 2,
  // The second is how numpy interpolates a percentile.
  'at midpoints': (threshold, low, high) =>
    threshold === (low + high) / 2 || threshold === high - (high - low) / 2,
};

/** Bins may be made from a sample, which skips some of the values next to a threshold. */
const NEIGHBOURS = 3;

/** How many thresholds lie between two of the ascending values in all but the last digits. */
function countMisses(thresholds: Float64Array, values: Float64Array, isCut: IsCut): number {
  const slack = lastDigitsOf(values);
  return thresholds.filter((threshold) => {
    const at = binOf(values, threshold);
    const around = [...values.subarray(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS)];
    const pairs = around
      .flatMap((low, from) => around.slice(from).map((high) => [low, high]))
      .filter(([low, high]) => Math.abs((low + high) / 2 - threshold) <= slack);
    return pairs.length > 0 && !pairs.some(([low, high]) => isCut(threshold, low, high));
  }).length;
}

/** For each threshold that these training rows give in all but its last digits: the number of its feature. */
export function missedMidpoints({ model: { structure }, rows }: Binding, trainedOn: Int32Array): number[] {
  if (structure?.predictor.kind !== 'trees' || !structure.predictor.cuts) return [];
  const isCut = IS_CUT[structure.predictor.cuts];
  const distinct = rows.columns.map((column) => columnOf(column.name, [...tally(column, trainedOn).keys()]));
  return [...thresholdsByFeature(structure.predictor)].flatMap(([tested, thresholds]) => {
    const feature = structure.features[tested];
    const [encoded] = encodeFeatures([feature], { ...rows, columns: distinct });
    const values = Float64Array.from(new Set(encoded.filter(Number.isFinite))).sort();
    // LightGBM also cuts just beside 0, wherever the values lie.
    const between = thresholds.filter((threshold) => !(Math.abs(threshold) < 1e-30));
    return new Array<number>(countMisses(between, values, isCut)).fill(tested);
  });
}
