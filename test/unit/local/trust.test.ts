import { expect, test } from 'vitest';
import { pointsOf } from '../../../src/core/explain/local/points';
import { agreement } from '../../../src/core/explain/trust/agreement';
import { faithfulness } from '../../../src/core/explain/trust/faithfulness';
import { tableOf } from '../../../src/core/table/build';
import { agreementSentence } from '../../../src/features/explain/document/trust';

test.each([1, -1])('the true order beats a random one, and its reverse loses (sign %d)', async (sign) => {
  const score = async (rows) => Float64Array.from(pointsOf(rows), ([a, b, c]) => sign * (a + 4 * b + 2 * c));
  // The second row has no weight, so a deleted column is always 0.
  const data = { rows: tableOf({ a: [0, 9], b: [0, 9], c: [0, 9] }), weights: Float64Array.of(1, 0) };
  const truth = [1, 4, 2].map((value) => sign * value);
  const explanations = [truth, truth.map((value) => -value)];
  const { ranked, random } = await faithfulness(score, Float64Array.of(1, 1, 1), explanations, {
    data,
    seed: 0,
  });
  expect(ranked[0].deletion.map(Math.abs)).toEqual([7, 3, 1, 0]);
  expect(ranked[0].insertion.map(Math.abs)).toEqual([0, 4, 6, 7]);
  random.deletion.forEach((value, at) => expect(sign * value).toBeCloseTo(7 - (7 * at) / 3, 0));
  expect(ranked[0].deletionGain).toBeCloseTo(1, 0);
  expect(ranked[1].insertionGain).toBeCloseTo(-1, 0);
});

test('agreement counts shared top reasons with the same sign, and ignores noise', () => {
  expect(agreement([3, 2, 1, 0], [1, 3, 2, 0])).toBe(1);
  expect(agreement([3, 2, 1, 0], [3, -2, 0, 1])).toBe(1 / 3);
  expect(agreement([1, 0, 0], [1, 0.01, -0.02])).toBe(1);
});

test('a disagreement is spelled out', () => {
  const methods = ['shap', 'lime'].map((method, input) => ({ method, reasons: [{ input, raises: true }] }));
  const trust: any = {
    row: 7,
    features: ['a', 'b'],
    methods,
    pairs: [{ methods: ['shap', 'lime'], agreement: 0 }],
  };
  expect(agreementSentence(trust)).toMatch(/disagree about row 7.*only SHAP names a.*only LIME names b/);
});
