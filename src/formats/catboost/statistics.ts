import { InputError } from '../../core/errors';
import { sumOf } from '../../core/stats/sums';
import { corrupt } from '../booster/validate';
import type { Counts } from './counts';
import type { Document, Statistic } from './document';

/** The numerator and denominator of a statistic, before its prior. */
function fractionOf({ ctr_type: type, target_border_idx: border }: Statistic, rowCount: number) {
  if (type === 'Borders')
    return (counts: readonly number[]) => [sumOf(counts.slice(border + 1)), sumOf(counts)];
  if (type === 'Buckets') return (counts: readonly number[]) => [counts[border] ?? 0, sumOf(counts)];
  if (type === 'Counter' || type === 'FeatureFreq')
    return (counts: readonly number[]) => [counts[0] ?? 0, rowCount];
  if (type.endsWith('TargetMeanValue'))
    return (counts: readonly number[]) => [counts[0] ?? 0, counts[1] ?? 0];
  throw new InputError(`CatBoost's category statistic "${type}" is not supported.`);
}

export function countsBehind({ identifier }: Statistic, document: Document): Counts {
  const counts = document.ctr_data.get(identifier);
  if (!counts) throw corrupt('it lacks the counts behind a categorical split');
  return counts;
}

/** A statistic's value for what training never met, and then for each row of its counts. */
export function statisticValues(statistic: Statistic, { rows, rowCount }: Counts): Float32Array {
  const fraction = fractionOf(statistic, rowCount);
  const single = Math.fround;
  return Float32Array.from([[], ...rows], (counts) => {
    const [hits, total] = fraction(counts);
    const share = single(
      single(hits + single(statistic.prior_numerator)) / single(total + single(statistic.prior_denomerator)),
    );
    return single(share + single(statistic.shift)) * single(statistic.scale);
  });
}
