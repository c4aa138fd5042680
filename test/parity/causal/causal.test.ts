import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { doublyRobust, partiallyLinear, solve } from '../../../src/core/causal/moments';
import { sensitivityOf } from '../../../src/core/causal/robustness';
import { residuals } from '../../../src/core/causal/study';
import { loadTable } from '../../../src/runtime/load-table';
import { forestEffects, rootMeanSquare, studyOf } from '../../support/studies';
import doubleml from './fixtures/doubleml.json';
import econml from './fixtures/econml.json';

const numbers = (values: number[]) => Float64Array.from(values);
const [d, y, amount] = [doubleml.d, doubleml.y, doubleml.amount].map(numbers);
const weights = d.map(() => 1);

const expectSame = (ours, { value, standardError }) => {
  expect(ours.value).toBeCloseTo(value, 10);
  expect(ours.standardError).toBeCloseTo(standardError, 10);
};

describe("given DoubleML's cross-fitted predictions", () => {
  const partialled = (treatment, { predictions }) => ({
    treatmentResiduals: residuals(treatment, numbers(predictions.ml_m)),
    outcomeResiduals: residuals(y, numbers(predictions.ml_l)),
  });

  test.each([
    ['binary', d],
    ['continuous', amount],
  ])('the partially linear estimate matches for a %s treatment', (key, treatment) => {
    const { treatmentResiduals, outcomeResiduals } = partialled(treatment, doubleml[key]);
    expectSame(solve(partiallyLinear(treatmentResiduals, outcomeResiduals, weights)), doubleml[key]);
  });

  test.each(['ate', 'att'])('the doubly robust %s matches', (key) => {
    const { ml_m, ml_g0, ml_g1 } = doubleml[key].predictions;
    const predictions = { propensity: numbers(ml_m), ifUntreated: numbers(ml_g0), ifTreated: numbers(ml_g1) };
    expectSame(solve(doublyRobust(d, y, predictions, weights)[key]), doubleml[key]);
  });

  test('the robustness value matches', () => {
    const { toErase } = sensitivityOf(doubleml.binary, partialled(d, doubleml.binary), weights);
    expect(toErase).toBeCloseTo(doubleml.robustnessValue, 4);
  });
});

test.each(Object.entries(econml.errors))(
  "the forest's error is no worse than CausalForestDML's on %s",
  async (name, theirs) => {
    const { table } = await loadTable(join(import.meta.dirname, 'fixtures', `${name}.csv`));
    const { study, truth } = studyOf(table);
    const { values } = await forestEffects(study, 160);
    expect(rootMeanSquare(residuals(values, truth))).toBeLessThanOrEqual(theirs);
  },
  60_000,
);
