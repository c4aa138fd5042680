import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sumTerms, WEIGHTINGS } from '../../../src/core/effects/anova/cases';
import { decompose } from '../../../src/core/effects/anova/decompose';
import { purify } from '../../../src/core/effects/anova/purify';
import { marginScorer } from '../../../src/core/explain/scorer';
import { buildEnsemble, type SourceNode } from '../../../src/core/model/ensemble-builder';
import { randomInt, seededRandom } from '../../../src/core/stats/random';
import { asBlackBox, expectClose, modelOf, randomForest, randomRows } from '../shap/cases';
import { formulaModel, madeRows } from './cases';

const XOR = [0, 1, 1, 0];

test.each([
  ['all in the pair', 0, [0, 0]],
  ['with rising main effects', 0, [-0.25, 0.25]],
  ['with falling main effects', 0, [0.25, -0.25]],
  ['with a shifted intercept', 1, [0, 0]],
])('XOR written %s purifies to one answer', (_, intercept, main) => {
  const values = Float64Array.from(
    XOR,
    (value, cell) => value - intercept - main[cell >> 1] - main[cell & 1],
  );
  const terms = {
    intercept,
    main: [Float64Array.from(main), Float64Array.from(main)],
    pairs: [{ first: 0, second: 1, values }],
  };
  const halves = Float64Array.of(0.5, 0.5);
  purify(terms, { main: [halves, halves], pairs: [new Float64Array(4).fill(0.25)] });
  expectClose(
    [terms.intercept, ...terms.main[0], ...terms.main[1], ...values],
    [0.5, 0, 0, 0, 0, -0.5, 0.5, 0.5, -0.5],
    1e-12,
  );
});

test('purifying trees of depth 2 keeps every prediction and leaves every slice with mean 0', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.constantFrom(...WEIGHTINGS),
      fc.integer({ min: 1, max: 80 }),
      async (seed, weighting, rowCount) => {
        const random = seededRandom(seed);
        const model = randomForest(random, { inputCount: 4, treeCount: 8, depth: 2 });
        const data = {
          rows: randomRows(random, 4, rowCount),
          weights: new Float64Array(rowCount).map(() => 0.01 + random()),
        };
        const { exact, terms, bins, weights } = await decompose(marginScorer(model, 0), data, {
          weighting,
          seed,
        });
        expect(exact).toBe(true);
        expectClose(sumTerms(terms, { bins, weights: data.weights }), await model.predict(data.rows));
        const sums = new Map<string, number>();
        const add = (slice: string, amount: number) => sums.set(slice, (sums.get(slice) ?? 0) + amount);
        terms.main.forEach((values, input) =>
          values.forEach((value, bin) => add(`main ${input}`, value * weights.main[input][bin])),
        );
        terms.pairs.forEach(({ second, values }, pair) =>
          values.forEach((value, cell) => {
            const width = bins[second].count;
            for (const slice of [`row ${Math.floor(cell / width)}`, `column ${cell % width}`])
              add(`${pair} ${slice}`, value * weights.pairs[pair][cell]);
          }),
        );
        expectClose([...sums.values()], Array(sums.size).fill(0));
      },
    ),
    { numRuns: 100 },
  ));

test.each(WEIGHTINGS)(
  'probing a black box made of pairs finds the same %s terms as reading its trees',
  async (weighting) => {
    const random = seededRandom(1);
    const model = randomForest(random, { inputCount: 4, treeCount: 12, depth: 2 });
    const data = { rows: randomRows(random, 4, 600), weights: new Float64Array(600).map(() => 1 + random()) };
    const [read, probed] = await Promise.all(
      [model, asBlackBox(model)].map((each) =>
        decompose(marginScorer(each, 0), data, { weighting, seed: 0 }),
      ),
    );
    const numbers = ({ terms }: typeof read) => [
      terms.intercept,
      ...terms.main.flatMap((values) => [...values]),
    ];
    expectClose(numbers(probed), numbers(read));
    expect([probed.exact, probed.beyondPairs! < 1e-12]).toEqual([false, true]);
  },
);

test('a three-way term is reported as variance beyond pairs, even among many columns', async () => {
  const random = seededRandom(2);
  const data = madeRows(4000, () => Array.from({ length: 12 }, () => 2 * randomInt(random, 2) - 1));
  const model = formulaModel(12, (...x) => x[0] + x[10] * x[11] + Math.SQRT2 * x[3] * x[4] * x[5]);
  const { beyondPairs } = await decompose(marginScorer(model, 0), data, { weighting: 'empirical', seed: 0 });
  expect(beyondPairs).toBeCloseTo(0.5, 1);
});

test('a main effect that the pair outweighs is flagged as flipped', async () => {
  const split = (feature: number, left: number): SourceNode => ({
    feature,
    threshold: 0.5,
    left,
    right: left + 1,
    missingLeft: true,
  });
  const leaves = (...values: number[]) => values.map((value) => ({ values: [value] }));
  // 1·x0 + 1·x1 − 4·x0·x1, where x1 is nearly always 1 and x0 seldom.
  const trees = [
    [split(0, 1), ...leaves(0, 1)],
    [split(1, 1), ...leaves(0, 1)],
    [split(0, 1), ...leaves(0), split(1, 3), ...leaves(0, -4)],
  ];
  const sources = trees.map((nodes) => ({ nodeCount: nodes.length, node: (id: number) => nodes[id] }));
  const model = modelOf(2, buildEnsemble(sources, { base: [0], featureCount: 2 }));
  const data = madeRows(100, (row) => [+(row < 10), +(row % 10 > 0)]);
  const { before, terms, flipped } = await decompose(marginScorer(model, 0), data, {
    weighting: 'empirical',
    seed: 0,
  });
  expectClose(
    [...before, ...terms.main].map(([low, high]) => high - low),
    [1, 1, 1 - 4 * 0.9, 1 - 4 * 0.1],
  );
  expect(flipped).toEqual([true, false]);
});
