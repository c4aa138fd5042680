import { InputError } from '../../core/errors';
import { sumOf } from '../../core/stats/sums';
import { corrupt } from '../booster/validate';
import { combinationKey } from './category-hash';
import type { CountTable, Document, Statistic } from './document';

/** What was counted in training for each category, or each combination. */
export type Counts = ReadonlyMap<string, readonly number[]>;

function readCounts({ hash_map: flat, hash_stride: stride }: CountTable): Counts {
  const counts = new Map<string, number[]>();
  for (let at = 0; at < flat.length; at += stride) {
    const [key, ...values] = flat.slice(at, at + stride);
    if (typeof key !== 'string' || !values.every((value) => typeof value === 'number'))
      throw corrupt('its category counts are damaged');
    counts.set(key, values);
  }
  return counts;
}

export const readAllCounts = ({ ctr_data }: Document): Map<string, Counts> =>
  new Map(Object.entries(ctr_data).map(([identifier, table]) => [identifier, readCounts(table)]));

/** The numerator and denominator of a statistic, before its prior. */
function fractionOf({ ctr_type: type, target_border_idx: border }: Statistic, rowCount: number) {
  if (type === 'Borders')
    return (counts: readonly number[]) => [sumOf(counts.slice(border + 1)), sumOf(counts)];
  if (type === 'Buckets') return (counts: readonly number[]) => [counts[border], sumOf(counts)];
  if (type === 'Counter' || type === 'FeatureFreq')
    return (counts: readonly number[]) => [counts[0], rowCount];
  if (type.endsWith('TargetMeanValue')) return (counts: readonly number[]) => counts;
  throw new InputError(`CatBoost's category statistic "${type}" is not supported.`);
}

/** A statistic's value from its elements' values: a hash for a category, 0 or 1 for a split. */
export function statisticReader(
  statistic: Statistic,
  document: Document,
  allCounts: ReadonlyMap<string, Counts>,
) {
  const counts = allCounts.get(statistic.identifier);
  if (!counts) throw corrupt('it lacks the counts behind a categorical split');
  const fraction = fractionOf(statistic, document.ctr_data[statistic.identifier].counter_denominator);
  const single = Math.fround;
  return (parts: readonly number[]): number => {
    const found = counts.get(combinationKey(parts));
    const [hits, total] = found ? fraction(found) : [0, 0];
    const share = single(
      single(hits + single(statistic.prior_numerator)) / single(total + single(statistic.prior_denomerator)),
    );
    return single(single(share + single(statistic.shift)) * single(statistic.scale));
  };
}
