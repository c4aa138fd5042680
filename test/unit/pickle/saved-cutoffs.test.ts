import { expect, test } from 'vitest';
import { THRESHOLD_KEY } from '../../../src/formats/sklearn/contents';

test('a cut-off is known by the names that bundles give it, and no other threshold is', () => {
  const cutoffs = ['threshold', 'pd_cutoff', 'best_f1_threshold', 'riskThreshold', 'decision threshold'];
  const others = [
    'variance_threshold',
    'corr_threshold',
    'missing_cutoff',
    'thresholds',
    'high_risk_threshold',
  ];
  expect([...cutoffs, ...others].filter((key) => THRESHOLD_KEY.test(key))).toEqual(cutoffs);
});
