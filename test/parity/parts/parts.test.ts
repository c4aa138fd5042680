import { describe, expect, test } from 'vitest';
import { limeOfMasks, limeOfParts } from '../../../src/core/explain/parts/lime';
import { occlusionOfParts } from '../../../src/core/explain/parts/occlusion';
import { shapOfParts } from '../../../src/core/explain/parts/shap';
import { UNWATCHED } from '../../../src/core/job';
import { sumOf, weightedSum } from '../../../src/core/stats/sums';
import { partsOf } from '../../support/parts';
import expected from './fixtures/expected.json';

const parts = partsOf(
  expected.shap.length,
  (mask) => 1 / (1 + Math.exp(-sumOf(expected.hidden.map((unit) => Math.tanh(weightedSum(mask, unit)))))),
);
const near = (values: number[], digits: number) => values.map((value) => expect.closeTo(value, digits));

describe.each(['size', 'coin'] as const)('LIME with masks drawn by %s', (draw) => {
  const { masks, weights, intercept, r2 } = expected[draw];

  test("equals lime's on the same masks", async () => {
    const same = masks.map((mask) => Uint8Array.from(mask, Number));
    const ours = await limeOfMasks(parts, same, UNWATCHED);
    expect([...ours.weights, ours.intercept, ours.r2]).toEqual(near([...weights, intercept, r2], 8));
  });

  test("is near lime's on its own masks", async () => {
    expect((await limeOfParts(parts, { draw, samples: 3000, seed: 0 })).weights).toEqual(near(weights, 1));
  });
});

test("occlusion equals Captum's FeatureAblation", async () => {
  expect((await occlusionOfParts(parts)).values).toEqual(near(expected.occlusion, 6));
});

test("SHAP equals Captum's ShapleyValues", async () => {
  const { values, exact } = await shapOfParts(parts, { samples: 128, seed: 0 });
  expect([exact, values]).toEqual([true, near(expected.shap, 4)]);
});
