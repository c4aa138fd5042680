import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellTotals } from '../../../src/core/mitigate/cohort';
import { calibrationErrors, isOnFront, levelledDown, movesByGroup } from '../../../src/core/mitigate/effects';
import { firstHalf } from '../../../src/core/mitigate/halves';
import { MITIGATED_CRITERIA } from '../../../src/core/mitigate/methods';
import { Parity } from '../../../src/core/mitigate/parity';
import { resampledPeople } from '../../../src/core/mitigate/rebalance';
import {
  decideByGroup,
  groupThresholds,
  randomisedThresholds,
  singleThresholds,
} from '../../../src/core/mitigate/thresholds';
import { seededRandom } from '../../../src/core/stats/random';

const SCORES = 6;
const cohorts = fc
  .array(
    fc.record({
      group: fc.nat(2),
      label: fc.nat(1),
      score: fc.nat(SCORES - 1),
      count: fc.integer({ min: 1, max: 60 }),
    }),
    { minLength: 6, maxLength: 40 },
  )
  .map((rows) => {
    const people = Float64Array.from(rows, ({ count }) => count);
    return {
      groups: Int32Array.from(rows, ({ group }) => group),
      groupCount: 3,
      truth: Int8Array.from(rows, ({ label }) => label),
      scores: Float64Array.from(rows, ({ score }) => score),
      people,
      mass: people,
    };
  });
const problems = [
  cohorts,
  // Precision does not rise steadily with the threshold, so its search is not exact.
  fc.constantFrom(...MITIGATED_CRITERIA.filter((criterion) => criterion !== 'predictive-parity')),
  fc.boolean(),
  fc.constantFrom(0.013, 0.11, 0.31),
] as const;
const CUTS = [...Array(SCORES + 1).keys()];

function bruteForce(parity: Parity, scores: Float64Array, tolerance: number, all: number[][]) {
  const { groups, truth } = parity.cohort;
  const selected = all.map((cuts) =>
    parity.selectedBy(truth.map((_, row) => +(scores[row] >= cuts[groups[row]]))),
  );
  return Math.max(
    ...selected.filter((each) => parity.gap(each) <= tolerance).map((each) => parity.accuracy(each)),
  );
}

test('thresholds by group are the best of all combinations, and lots never do worse', () => {
  const all = CUTS.flatMap((a) => CUTS.flatMap((b) => CUTS.map((c) => [a, b, c])));
  fc.assert(
    fc.property(...problems, (cohort, criterion, adverse, tolerance) => {
      const parity = new Parity(cohort, criterion, adverse);
      const { groups } = groupThresholds(parity, cohort.scores)(tolerance);
      const selected = parity.selectedBy(
        decideByGroup(groups, cohort.groups, cohort.scores, seededRandom(0)),
      );
      expect(parity.gap(selected)).toBeLessThanOrEqual(tolerance + 1e-9);
      expect(parity.accuracy(selected)).toBeCloseTo(bruteForce(parity, cohort.scores, tolerance, all), 9);
      const mixed = randomisedThresholds(parity, cohort.scores)(tolerance).selected;
      expect(parity.gap(mixed)).toBeLessThanOrEqual(tolerance + 1e-6);
      expect(parity.accuracy(mixed)).toBeGreaterThan(parity.accuracy(selected) - 1e-6);
    }),
    { numRuns: 300 },
  );
});

test('the single threshold is the best of all', () => {
  fc.assert(
    fc.property(...problems, (cohort, criterion, adverse, tolerance) => {
      const parity = new Parity(cohort, criterion, adverse);
      const best = bruteForce(
        parity,
        cohort.scores,
        tolerance,
        CUTS.map((cut) => [cut, cut, cut]),
      );
      expect(parity.accuracy(singleThresholds(parity, cohort.scores)(tolerance).selected)).toBeCloseTo(
        best,
        9,
      );
    }),
  );
});

test('a group without a threshold is an error, not a rejection', () => {
  const cohort = { groups: Int32Array.of(0, 0, 1, 1), groupCount: 3, truth: Int8Array.of(0, 1, 0, 1) };
  const { groups } = groupThresholds(
    new Parity(cohort, 'demographic-parity', false),
    Float64Array.of(1, 2, 3, 4),
  )(0.1);
  expect(() => decideByGroup(groups, Int32Array.of(2), Float64Array.of(9), seededRandom(0))).toThrow(
    /no threshold/,
  );
});

test('when the positive class harms, opportunity compares those with the negative label', () => {
  const people = new Float64Array(4).fill(100);
  const cohort = {
    groups: Int32Array.of(0, 0, 1, 1),
    groupCount: 2,
    truth: Int8Array.of(0, 1, 0, 1),
    people,
    mass: people,
  };
  const gaps = [false, true].map((adverse) =>
    new Parity(cohort, 'equal-opportunity', adverse).gap(Float64Array.of(10, 50, 40, 50)),
  );
  expect(gaps[0]).toBe(0);
  expect(gaps[1]).toBeCloseTo(0.3);
});

test.each(['oversample', 'undersample'] as const)('%s evens base rates in one direction only', (way) => {
  const people = Float64Array.of(800, 200, 500, 500);
  const cohort = {
    groups: Int32Array.of(0, 0, 1, 1),
    groupCount: 2,
    truth: Int8Array.of(0, 1, 0, 1),
    people,
    mass: people,
  };
  // The overall base rate is 35%: 7 positives to 13 negatives.
  const expected = way === 'oversample' ? [800, 431, 929, 500] : [371, 200, 500, 269];
  expect([...resampledPeople(cohort, way, seededRandom(0))]).toEqual(expected);
});

test('the half that is fitted has every group, and nobody twice', () => {
  fc.assert(
    fc.property(cohorts, (cohort) => {
      const taken = firstHalf(cohort, seededRandom(1));
      const cells = cellTotals(cohort, taken);
      expect(taken.every((count, row) => count >= 0 && count <= cohort.people[row])).toBe(true);
      expect(cohort.groups.every((group) => cells[2 * group] + cells[2 * group + 1] > 0)).toBe(true);
    }),
  );
});

test('side effects count favourable decisions, and levelling down needs a loser and no winner', () => {
  const cohort = {
    groups: Int32Array.of(0, 1),
    groupCount: 2,
    truth: Int8Array.of(1, 0),
    people: Float64Array.of(30, 20),
  };
  const moves = (after: number[], adverse: boolean) =>
    movesByGroup(cohort, Int8Array.of(1, 0), Int8Array.from(after), adverse);
  expect(moves([0, 0], false)).toEqual([
    { gained: 0, lost: 30 },
    { gained: 0, lost: 0 },
  ]);
  expect(levelledDown(moves([0, 0], false))).toEqual([0]);
  expect(levelledDown(moves([0, 0], true))).toEqual([]);
  expect(levelledDown(moves([0, 1], false))).toEqual([]);
  expect(calibrationErrors(cohort, Float64Array.of(0.75, 0.5))).toEqual([0.25, 0.5]);
  expect(calibrationErrors(cohort, Float64Array.of(7, 5))).toEqual([null, null]);
});

test('the front holds the points that none beats, and never an undefined gap', () => {
  const points = [
    [0.9, 0.2],
    [0.8, 0.1],
    [0.8, 0.15],
    [0.99, null],
  ].map(([utility, difference]) => ({ utility: utility!, difference }));
  expect(points.map((point) => isOnFront(point, points))).toEqual([true, true, false, false]);
});
