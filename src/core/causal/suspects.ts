import { nameHas, wordSet } from '../roles/words';
import { weightedCorrelation } from '../stats/sums';
import type { Column } from '../table/table';
import { numericForms } from './balance';

/** Why a control may have been measured after the treatment. Data alone cannot settle it. */
export type Suspicion = 'name' | 'tracks-outcome' | 'model-output';

const LATER = wordSet(
  'after post followup later final subsequent result outcome prediction predicted 사후 결과 事後 結果',
);
const CLOSE_CORRELATION = 0.9;

export function suspicionOf(
  column: Column,
  outcome: Float64Array,
  weights: Float64Array,
): Suspicion | undefined {
  if (nameHas(column.name, LATER)) return 'name';
  const tracks = (values: Float64Array) =>
    Math.abs(weightedCorrelation(values, outcome, weights)) > CLOSE_CORRELATION;
  return numericForms(column).some(tracks) ? 'tracks-outcome' : undefined;
}
