import { describe, expect, test } from 'vitest';
import { auditEveryCriterion } from '../../../src/core/fairness/audit';
import { auditClasses } from '../../../src/core/fairness/multiclass';
import { decide } from '../../../src/core/fairness/outcomes';
import { auditQuantities } from '../../../src/core/fairness/regression';
import { randomNormal, seededRandom, shuffledIndices } from '../../../src/core/stats/random';
import { groupingOf, OPTIONS } from '../../support/fairness';

const random = seededRandom(1);
const sigmoid = (margin: number) => 1 / (1 + Math.exp(-margin));

/** `lead` is how far the second group's merit lies above the first's, and the model credits it too little. */
function draw(codes: Int32Array, lead: number, weighted = false) {
  const numbers = (value: (row: number) => number) =>
    new Float64Array(codes.length).map((_, row) => value(row));
  const merit = numbers((row) => 1.2 * randomNormal(random) + lead * (codes[row] - 0.5));
  const scores = numbers((row) => sigmoid(merit[row] - 0.5 * lead * (codes[row] - 0.5)));
  const level = Int32Array.from(merit, (value) => Number(value + randomNormal(random) > 0));
  const truth = new Int8Array(
    numbers((row) => Number(random() < sigmoid(merit[row] + lead * (codes[row] - 0.5)))),
  );
  return {
    decisions: {
      scores,
      truth,
      decided: decide(scores, 0.5),
      weights: weighted ? numbers(() => 0.5 + random()) : undefined,
    },
    legitimate: { name: 'level', codes: level, count: 2 },
    quantities: {
      scores: merit,
      actual: numbers(
        (row) => merit[row] + randomNormal(random) * (1 + lead * codes[row]) + 0.3 * lead * codes[row],
      ),
    },
  };
}

const sized = (...sizes: number[]) =>
  groupingOf(
    'group',
    sizes.flatMap((size, group) => Array(size).fill(group)),
  );

describe('95% intervals', () => {
  /** Every interval of an audit of two groups, by name. */
  async function intervals(grouping: ReturnType<typeof sized>, weighted = false) {
    const { decisions, legitimate, quantities } = draw(grouping.codes, 1.2, weighted);
    const audits = [
      await auditEveryCriterion(decisions, [grouping], { ...OPTIONS, legitimate }),
      await auditQuantities({ ...quantities, weights: decisions.weights }, [grouping], OPTIONS),
    ];
    const found: Record<string, any> = {};
    for (const { attributes } of audits) {
      const { groups, checks, inequality = {} } = attributes[0];
      for (const [name, rate] of Object.entries<any>(groups[0]))
        if (rate.low !== undefined) found[name] = rate;
      for (const { criterion, difference, differenceInterval } of checks)
        found[criterion] = { value: difference, ...differenceInterval };
      for (const [name, { overall, betweenGroups }] of Object.entries<any>(inequality))
        Object.assign(found, { [name]: overall, [`${name} between groups`]: betweenGroups });
      found.ratio ??= { value: checks[0].ratio, ...checks[0].ratioInterval };
    }
    return found;
  }

  /**
   * These err on the safe side: the widest of several gaps, and a gap so near 0 that its interval
   * can miss on one side only.
   */
  const CAUTIOUS = ['calibration', 'distribution-parity', 'conditional-parity', 'negative-class-balance'];

  test.each(['unweighted', 'weighted'])(
    'cover the truth 93–97 times in 100, in %s groups of 200 and 300',
    async (kind) => {
      const TRIALS = 1500;
      const truth = await intervals(sized(160_000, 240_000));
      const grouping = sized(200, 300);
      const hits = Object.fromEntries(Object.keys(truth).map((name) => [name, 0]));
      for (let trial = 0; trial < TRIALS; trial++) {
        for (const [name, { low, high }] of Object.entries(await intervals(grouping, kind === 'weighted')))
          hits[name] += Number(low <= truth[name].value && truth[name].value <= high);
      }
      const coverage = Object.entries(hits).map(([name, count]) => ({ name, share: count / TRIALS }));
      expect(coverage.length).toBeGreaterThan(35);
      expect(coverage.filter(({ share }) => share < 0.93)).toEqual([]);
      expect(coverage.filter(({ name, share }) => share > 0.97 && !CAUTIOUS.includes(name))).toEqual([]);
    },
  );
});

describe('with no real gap, at most 5% of audits report any failure', () => {
  const TRIALS = 300;
  /** With no tolerance at all, only the tests of significance stand between noise and a failure. */
  const STRICT = { adverse: false, tolerances: { ratio: 1, difference: 0, deviations: 0 } };
  const shuffled = ({ codes, columns }: ReturnType<typeof sized>) =>
    groupingOf(
      columns[0],
      shuffledIndices(random, codes.length).map((row) => codes[row]),
    );
  const two = sized(300, 300);
  const uneven = sized(420, 130, 35, 10, 5);

  async function falseAlarms(audit: () => Promise<any>) {
    let alarms = 0;
    for (let trial = 0; trial < TRIALS; trial++) {
      const { attributes } = await audit();
      alarms += Number(
        attributes.some(({ checks }: any) => checks.some(({ verdict }: any) => verdict === 'fail')),
      );
    }
    return alarms / TRIALS;
  }

  describe.each([
    ['two groups', () => [shuffled(two)]],
    ['shuffled, uneven groups and their intersections', () => [shuffled(two), shuffled(uneven)]],
  ])('%s', (_, attributes) => {
    const { decisions, legitimate, quantities } = draw(two.codes, 1);

    test('decisions, on every criterion', async () => {
      expect(
        await falseAlarms(() => auditEveryCriterion(decisions, attributes(), { ...STRICT, legitimate })),
      ).toBeLessThanOrEqual(0.05);
    });

    test('a skewed quantity', async () => {
      const skewed = { scores: quantities.scores.map(Math.exp), actual: quantities.actual.map(Math.exp) };
      expect(await falseAlarms(() => auditQuantities(skewed, attributes(), STRICT))).toBeLessThanOrEqual(
        0.05,
      );
    });

    test('three classes', async () => {
      const grade = (values: Float64Array) =>
        Int32Array.from(values, (value) => Number(value > 0) + Number(value > 1.5));
      const classified = {
        classes: ['a', 'b', 'c'],
        predicted: grade(quantities.scores),
        actual: grade(quantities.actual),
      };
      expect(await falseAlarms(() => auditClasses(classified, attributes(), STRICT))).toBeLessThanOrEqual(
        0.05,
      );
    });
  });

  test('calibration, when the groups differ in their scores but a score means the same in each', async () => {
    const audit = async () => {
      const { scores, decided } = draw(two.codes, 3).decisions;
      const truth = Int8Array.from(scores, (score) => Number(random() < score));
      const { attributes } = await auditEveryCriterion({ scores, decided, truth }, [two], {
        ...STRICT,
        chosen: 'calibration',
      });
      return { attributes: [{ checks: attributes[0].checks.filter(({ role }) => role === 'chosen') }] };
    };
    expect(await falseAlarms(audit)).toBeLessThanOrEqual(0.05);
  });
});
