import { describe, expect, test } from 'vitest';
import { evenhandJson } from '../../support/cli';
import { HIRING } from '../../support/hiring';
import expected from './fixtures/expected.json';

describe.each([
  ['model.json', 'train.py'],
  ['network.onnx', 'train_network.py'],
] as const)('%s', (model, script) => {
  const { firstScores, heldOutRows, rates, ratio } = expected[model];
  const flags = ['--data', 'applicants.csv', '--model', model];

  test('predicts as its own library does', async () => {
    const { scores } = await evenhandJson(['predict', ...flags], HIRING);
    expect(scores).toHaveLength(6000);
    firstScores.forEach((score, row) => expect(scores[row]).toBeCloseTo(score, 5));
  });

  test("given only the script, the audit is Fairlearn's on scikit-learn's held-out rows", async () => {
    const { rows, context, attributes } = await evenhandJson(['audit', script], HIRING);
    expect([rows, context.sample]).toEqual([heldOutRows, 'held-out']);
    for (const group of attributes[0].groups) {
      for (const [metric, value] of Object.entries(rates[group.values[0] as 'Male']))
        expect(group[metric].value).toBeCloseTo(value, 12);
    }
    expect(attributes[0].checks[0]).toMatchObject({
      criterion: 'demographic-parity',
      ratio: expect.closeTo(ratio, 12),
      verdict: 'fail',
    });
  });

  test('the planted proxy is flagged, and the column that only reveals gender is not', async () => {
    const { proxies } = (await evenhandJson(['proxies', script], HIRING)).attributes[0];
    const single = proxies.filter(({ features }: any) => features.length === 1);
    expect(single.filter(({ flagged }: any) => flagged).map(({ features }: any) => features)).toEqual([
      ['golf_club'],
    ]);
    expect(single.find(({ features }: any) => features[0] === 'commute_km').reveals).toBeGreaterThan(0.7);
    expect(single.reduce((sum: number, { gapShare }: any) => sum + gapShare, 0)).toBeCloseTo(1, 9);
  });

  test("a row's SHAP values add up to its score, and name raw columns", async () => {
    const { base, values, features, scale } = await evenhandJson(
      ['explain', ...flags, '--rows', '3-4'],
      HIRING,
    );
    expect(features).toContain('degree');
    const total = values[1].reduce((sum: number, value: number) => sum + value, base);
    expect(scale === 'log-odds' ? 1 / (1 + Math.exp(-total)) : total).toBeCloseTo(firstScores[4], 5);
  });
});
