import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { purify } from '../../../src/core/effects/anova/purify';
import { logit } from '../../../src/core/model/link';
import { sumOf } from '../../../src/core/stats/sums';
import { createEngine } from '../../../src/engine/engine';
import { expectClose } from '../../unit/shap/cases';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const { grids, repeats, models, tables } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));
const data = fixture('rows.csv');
const { call, dispose } = createEngine({ threads: 1 });
afterAll(dispose);

describe.each<any>(models)('$file', (expected) => {
  const { file, label, other, columns } = expected;
  const audit = { data, model: fixture(file), label, positive: label === 'grade' ? '2' : undefined };
  const [grid, otherGrid] = [grids.a.map(String), grids[other].map(String)];

  test('PDP and ICE match scikit-learn', async () => {
    const rows = { first: 0, last: expected.ice.length - 1 };
    const { values, individuals } = await call('effects', { audit, feature: 'a', method: 'ice', grid, rows });
    expectClose(values, expected.pdp, 1e-6);
    expectClose(
      individuals!.flatMap(({ values }) => values),
      expected.ice.flat(),
      1e-6,
    );
  });

  test('weighted and two-way PDP match scikit-learn', async () => {
    const weighted = await call('effects', {
      audit: { ...audit, weight: 'weight' },
      feature: other,
      method: 'pdp',
      grid: otherGrid,
    });
    expectClose(weighted.values, expected.weighted, 1e-6);
    const pair = await call('pairEffects', { audit, feature: 'a', other, grid, otherGrid });
    expectClose(pair.values.flat(), expected.pair.flat(), 1e-6);
  });

  test.runIf(expected.gain)("gain matches the library's own", async () => {
    const { importances } = await call('importance', { audit, method: 'gain' });
    const shareOf = (name: string) => importances.find(({ features }) => features[0] === name)!.value;
    expectClose(columns.map(shareOf), expected.gain, 1e-5);
  });

  test.each<any>(Object.keys(expected.permutation))(
    'permutation importance matches scikit-learn in %s',
    async (metric) => {
      const { mean, deviation } = expected.permutation[metric];
      const { importances } = await call('importance', { audit, method: 'permutation', metric, repeats });
      expect(importances).toHaveLength(columns.length);
      for (const { features, value } of importances) {
        const at = columns.indexOf(features[0]);
        expect(Math.abs(value - mean[at])).toBeLessThanOrEqual(
          4 * deviation[at] * Math.sqrt(2 / repeats) + 1e-9,
        );
      }
    },
  );
});

test.each<any>(tables)(
  "purification matches InterpretML's (%#)",
  ({ scores, weights, pair, main, intercept }) => {
    const margins = [
      weights.map(sumOf),
      weights[0].map((_: number, at: number) => sumOf(weights.map((row: number[]) => row[at]))),
    ];
    const terms = {
      intercept: 0,
      main: margins.map(({ length }) => new Float64Array(length)),
      pairs: [{ first: 0, second: 1, values: Float64Array.from(scores.flat()) }],
    };
    purify(terms, {
      main: margins.map((sums) => Float64Array.from(sums)),
      pairs: [Float64Array.from(weights.flat())],
    });
    expectClose(
      [terms.intercept, ...terms.main[0], ...terms.main[1], ...terms.pairs[0].values],
      [intercept, ...main.flat(), ...pair.flat()],
      1e-7,
    );
  },
);

test.each(['empirical', 'uniform', 'smoothed'] as const)(
  "the %s terms of XGBoost at depth 2, as printed, add up to every row's log-odds",
  async (weighting) => {
    const audit = { data, model: fixture('depth-2.json') };
    const { exact, intercept, main, pairs } = await call('decompose', { audit, weighting });
    const [head, ...lines] = readFileSync(data, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    const sums = lines.map((line) => {
      const binIn = (feature: string, grid: readonly any[]) =>
        grid.findLastIndex((x) => x <= Number(line[head.indexOf(feature)]));
      return sumOf([
        intercept,
        ...main.map(
          ({ feature, points }) =>
            points[
              binIn(
                feature,
                points.map(({ x }) => x),
              )
            ].y,
        ),
        ...pairs.map(
          ({ features, grids, values }) => values[binIn(features[0], grids[0])][binIn(features[1], grids[1])],
        ),
      ]);
    });
    expect(exact).toBe(true);
    expectClose(sums, ((await call('predict', { audit })).scores as number[]).map(logit));
  },
);
