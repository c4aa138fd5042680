import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../../src/core/fairness/outcomes';
import { gapChange } from '../../../src/core/mitigate/gap-change';
import { MITIGATED_CRITERIA } from '../../../src/core/mitigate/methods';
import { Parity } from '../../../src/core/mitigate/parity';
import { decideByGroup, groupThresholds, randomisedThresholds } from '../../../src/core/mitigate/thresholds';
import { utilityOf } from '../../../src/core/mitigate/utility';
import { cutoffFor, volumeOf } from '../../../src/core/mitigate/volume';
import { randomNormal, seededRandom } from '../../../src/core/stats/random';
import { sumOf } from '../../../src/core/stats/sums';

/** The second group scores lower, and scores are calibrated. */
function people(seed: number, length: number) {
  const random = seededRandom(seed);
  const groups = new Int32Array(length).map(() => +(random() < 0.4));
  const scores = Float64Array.from(groups, (group) => 1 / (1 + Math.exp(1.5 * randomNormal(random) + group)));
  return { groups, groupCount: 2, scores, truth: Int8Array.from(scores, (score) => +(random() < score)) };
}

test('a cut-off comes as near to a volume as any can', () => {
  const rows = fc.array(fc.tuple(fc.nat(5), fc.integer({ min: 1, max: 9 })), { minLength: 1 });
  fc.assert(
    fc.property(rows, fc.double({ min: 0, max: 1, noNaN: true }), (pairs, volume) => {
      const [scores, mass] = [0, 1].map((at) => Float64Array.from(pairs, (pair) => pair[at]));
      const miss = (cutoff: number) =>
        Math.abs(sumOf(mass.filter((_, row) => scores[row] >= cutoff)) / sumOf(mass) - volume);
      expect(miss(cutoffFor(volume, scores, mass))).toBeCloseTo(
        Math.min(...[0, 1, 2, 3, 4, 5, 6].map(miss)),
        12,
      );
    }),
  );
});

test.each(MITIGATED_CRITERIA)(
  'thresholds for %s keep the volume, and find nearly as many as the best pair',
  (criterion) => {
    const cohort = people(1, 1500);
    const parity = new Parity(cohort, criterion, false, { volume: 0.3, breakEven: 0.5 });
    const tolerance = criterion === 'equalized-odds' ? 0.08 : 0.02;
    const { groups } = groupThresholds(parity, cohort.scores)(tolerance)!;
    const decided = decideByGroup(groups, cohort.groups, cohort.scores, seededRandom(0));
    const ours = parity.selectedBy(decided);
    expect(Math.abs(volumeOf(cohort, decided) - 0.3)).toBeLessThan(0.003);
    expect(parity.gap(ours)).toBeLessThan(tolerance + 0.01);

    const ranked = [0, 1].map((group) =>
      [...cohort.truth.keys()]
        .filter((row) => cohort.groups[row] === group)
        .sort((a, b) => cohort.scores[b] - cohort.scores[a]),
    );
    const splits = Array.from({ length: 451 }, (_, first) => {
      const chosen = new Set([...ranked[0].slice(0, first), ...ranked[1].slice(0, 450 - first)]);
      return parity.selectedBy(cohort.truth.map((_, row) => +chosen.has(row)));
    });
    const best = Math.max(
      ...splits.filter((each) => parity.gap(each) <= tolerance).map((each) => parity.accuracy(each)),
    );
    expect(parity.accuracy(ours)).toBeGreaterThan(best - 0.004);
  },
);

test('lots keep the volume too', () => {
  const cohort = people(2, 1000);
  const parity = new Parity(cohort, 'equalized-odds', false, { volume: 0.2, breakEven: 0.5 });
  const { selected } = randomisedThresholds(parity, cohort.scores)(0);
  expect([sumOf(selected), parity.gap(selected)]).toEqual([expect.closeTo(200, 3), expect.closeTo(0, 5)]);
});

test("a change in the gap has an interval that covers the population's, and is narrower for pairing", () => {
  const changeAmong = (cohort: ReturnType<typeof people>) => {
    const after = decide(
      cohort.scores.map((score, row) => score + 0.05 * cohort.groups[row]),
      0.5,
    );
    return gapChange(new Parity(cohort, 'demographic-parity', false), decide(cohort.scores, 0.5), after)!;
  };
  // P(1.5 z + 1 < logit 0.55) − P(1.5 z + 1 < 0), from the normal table.
  const truth = -(0.29706 - 0.25249);
  const found = Array.from({ length: 150 }, (_, seed) => changeAmong(people(seed, 1500)));
  expect(found.filter(({ low, high }) => low <= truth && truth <= high).length).toBeGreaterThan(135);
  expect(found[0].high - found[0].low).toBeLessThan(0.05);
});

test('each metric follows its definition', () => {
  // 2 found, 1 missed, 2 false alarms and 5 rightly left.
  const truth = Int8Array.of(1, 1, 1, 0, 0, 0, 0, 0, 0, 0);
  const scores = Float64Array.of(9, 7, 3.5, 8, 6, 4, 3, 2, 1, 0);
  const cohort = { truth, groups: new Int32Array(10), groupCount: 1 };
  const expected = [
    ['recall', 2 / 3],
    ['precision', 1 / 2],
    ['f1', 4 / 7],
    ['accuracy', 0.7],
    ['balanced-accuracy', (2 / 3 + 5 / 7) / 2],
    ['auc', 17 / 21],
    [4, 1 - 6 / 19],
  ] as const;
  for (const [metric, value] of expected)
    expect(
      utilityOf(cohort, { decided: decide(scores, 5), scores }, metric).value,
      String(metric),
    ).toBeCloseTo(value, 12);
});
