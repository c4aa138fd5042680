import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chancesIn } from '../../../src/core/fairness/chances/attribute';
import { linearEstimator } from '../../../src/core/fairness/chances/estimator';
import { estimatorOf } from '../../../src/core/fairness/chances/readings';
import { keepPairs } from '../../../src/core/fairness/comparison';
import { measureGap } from '../../../src/core/fairness/gap';
import { roughly } from '../../support/fairness';

const fixture = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', 'chances.json'), 'utf8'));
const attributeOf = (rows: readonly number[]) =>
  chancesIn(
    fixture.chances.map((own: number[], at: number) => ({
      kind: 'numeric',
      name: `group ${at}`,
      values: Float64Array.from(rows, (row) => own[row]),
    })),
  );
const everyone: number[] = [...fixture.approved.keys()];
const approved = Float64Array.from(fixture.approved);

test.each(['plain', 'weighted'])(
  "the linear estimator is statsmodels' least squares with HC3: %s",
  (kind) => {
    const weights = kind === 'weighted' ? Float64Array.from(fixture.weights) : undefined;
    const meansOf = linearEstimator(attributeOf(everyone), { weights });
    expect(meansOf(approved)).toMatchObject(roughly(fixture[kind].approved));
    const { means, covariance } = meansOf(approved.map((each, row) => (fixture.repaid[row] ? each : NaN)));
    const errors = covariance.map((line, at) => Math.sqrt(line[at]));
    expect({ means, errors }).toEqual(roughly(fixture[kind].amongRepaid));
  },
);

test("a gap's interval allows for the correlation between the groups", () => {
  const { means, covariance } = fixture.plain.approved;
  const { comparison } = estimatorOf(attributeOf(everyone), {})(approved);
  const pair = keepPairs(comparison, (a, b) => a + b === 1);
  const { difference } = measureGap(pair, { difference: 0.1 }, 0.05, 0.05);
  const error = Math.sqrt(covariance[0][0] + covariance[1][1] - 2 * covariance[0][1]);
  expect(difference.value).toBeCloseTo(Math.abs(means[0] - means[1]), 9);
  // Student's t and the imagined cases widen it a little. Taking the groups as independent would narrow it.
  expect((difference.high - difference.value) / error).toBeGreaterThan(1.96);
  expect((difference.high - difference.value) / error).toBeLessThan(2.3);
});

test("a count gives the expanded rows' result", () => {
  const people = Float64Array.from(everyone, (row) => row % 4);
  const expanded = everyone.flatMap((row) => Array<number>(people[row]).fill(row));
  const ofCounts = linearEstimator(attributeOf(everyone), { people })(approved);
  const ofRows = linearEstimator(
    attributeOf(expanded),
    {},
  )(Float64Array.from(expanded, (row) => approved[row]));
  expect(ofCounts).toEqual(roughly(ofRows));
});
