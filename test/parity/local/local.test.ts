import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loanAudit, loanFile, testEngine } from '../../support/loans';

const expected = JSON.parse(readFileSync(loanFile('expected.json'), 'utf8'));
const call = testEngine();
const SEEDS = 10;
const PEER_SEEDS = 20;

describe.each(['approved', 'limit', 'tier'])('the %s model', (label) => {
  const audit = loanAudit(label, label === 'tier' ? { positive: 2 } : {});

  test("LIME's weights, intercept and R² agree with lime's within sampling error", async () => {
    for (const { row, width, mean, deviation } of expected[label].lime) {
      const ours = mean.map(() => 0);
      for (let seed = 0; seed < SEEDS; seed++) {
        const { values, intercepts, r2 } = await call('lime', {
          audit: { ...audit, seed, kernelWidth: width ?? undefined },
          rows: { first: row, last: row },
        });
        [...values[0], intercepts[0], r2[0]!].forEach((value, at) => (ours[at] += value / SEEDS));
      }
      mean.forEach((value, at) => {
        const standardError = deviation[at] * Math.sqrt(1 / SEEDS + 1 / PEER_SEEDS);
        expect(Math.abs(ours[at] - value) / standardError).toBeLessThan(4);
      });
    }
  });

  test("path effects match XGBoost's approximate contributions", async () => {
    for (const [row, contributions] of expected[label].paths.entries()) {
      const { values, base } = await call('decisionPath', { audit, row });
      [...values, base].forEach((value, at) =>
        expect(value).toBeCloseTo(contributions[at], label === 'limit' ? 2 : 5),
      );
    }
  });
});
