import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accumulatedEffects } from '../../../src/core/effects/curves/accumulated';
import { defaultGrid, givenGrid, numberGrid } from '../../../src/core/effects/curves/grid';
import { individualCurves, partialDependence } from '../../../src/core/effects/curves/partial-dependence';
import { strongestPartner } from '../../../src/core/effects/curves/partner';
import { predictionScorer } from '../../../src/core/explain/scorer';
import { sweepOver } from '../../../src/core/effects/curves/tree-sweep';
import { softmaxLink } from '../../../src/core/model/link';
import { structuredModel } from '../../../src/core/model/structured';
import { randomNormal, seededRandom } from '../../../src/core/stats/random';
import { columnOf, tableOf } from '../../../src/core/table/build';
import { cellAt } from '../../../src/core/table/table';
import { cellsOf } from '../../../src/features/effects/handler/scored';
import { curveSentence } from '../../../src/features/effects/document/curves';
import { asBlackBox, expectClose, randomForest, randomRows } from '../shap/cases';
import { evenly, formulaModel, madeRows } from './cases';

const GRIDS = [
  columnOf('x0', [3, NaN, 0, 5, 1.5]),
  columnOf('x1', [0, 2, 4]),
  columnOf('x2', ['red', NaN, 'blue']),
];
const SWEEPS = [[0], [1], [2], [0, 2], [1, 0]].map((inputs) =>
  sweepOver(
    inputs,
    inputs.map((input) => GRIDS[input]),
  ),
);

test('walking the trees gives what predicting at every point does', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 0, max: 6 }),
      fc.constantFrom(1, 3),
      fc.boolean(),
      async (seed, depth, leafWidth, isLinked) => {
        const random = seededRandom(seed);
        const forest = randomForest(random, { inputCount: 5, treeCount: 4, depth, margins: 3, leafWidth });
        const model = isLinked
          ? structuredModel({ ...forest, structure: { ...forest.structure!, link: softmaxLink } })
          : forest;
        const rows = randomRows(random, 5, 30);
        const data = { rows, weights: new Float64Array(30).map(random) };
        const [walked, predicted] = await Promise.all(
          [model, asBlackBox(model)].map(async (each) => {
            const scorer = predictionScorer(each, 1);
            const means = await partialDependence(scorer, data, SWEEPS);
            return [
              ...means.flatMap((mean) => [...mean]),
              ...(await individualCurves(scorer, rows, SWEEPS[3])).flat(),
            ];
          }),
        );
        expectClose(walked, predicted);
      },
    ),
    { numRuns: 60 },
  ));

test.each([true, false])('several blocks of rows give the same mean (additive: %s)', async (additive) => {
  const random = seededRandom(1);
  const model = randomForest(random, { inputCount: 4, treeCount: 3, depth: 4 });
  const data = evenly(randomRows(random, 4, 17_000));
  const [walked] = await partialDependence({ ...predictionScorer(model, 0), additive }, data, [SWEEPS[0]]);
  expectClose(
    walked,
    (await partialDependence(predictionScorer(asBlackBox(model), 0), data, [SWEEPS[0]]))[0],
  );
});

test('ALE accumulates the mean difference within each interval, and centres it', async () => {
  const rows = [
    [0, 1],
    [1, 3],
    [1.5, 10],
    [4, 4],
    [9, 100],
  ];
  const scorer = predictionScorer(
    formulaModel(2, (a, b) => a * b),
    0,
  );
  const curve = await accumulatedEffects(
    scorer,
    madeRows(5, (row) => rows[row]),
    0,
    Float64Array.of(0, 1, 2, 3, 4),
  );
  // No row lies in (2, 3], and the last is off the grid. The steps are 1 × 2, 1 × 10 and 2 × 4.
  const mean = (2 * 1 + 7 + 16) / 4;
  expect(curve).toEqual({ grid: [0, 1, 2, 4], values: [0, 2, 12, 20].map((height) => height - mean) });
});

test('ALE ignores what the model does far from the data, and PDP does not', async () => {
  const random = seededRandom(2);
  const data = madeRows(2000, (row) => [row / 2000, row / 2000 + random() / 50]);
  const scorer = predictionScorer(
    formulaModel(2, (a, b) => (a - b > 0.5 ? 9 : a + b)),
    0,
  );
  const grid = Float64Array.from(numberGrid((data.rows.columns[0] as any).values, data.weights, 21, 0));
  const ale = (await accumulatedEffects(scorer, data, 0, grid))!.values;
  const [pdp] = await partialDependence(scorer, data, [sweepOver([0], [columnOf('x0', [...grid])])]);
  expect(ale.at(-1)! - ale[0]).toBeCloseTo(1, 2);
  expect(pdp.at(-1)! - pdp[0]).toBeGreaterThan(4);
});

test('a column of mostly zeros still gets a grid over its range', () => {
  const values = new Float64Array(5000).map((_, row) => (row % 25 === 0 ? row : 0));
  const grid = numberGrid(values, new Float64Array(5000).fill(1), 40);
  expect(grid.length).toBeGreaterThan(30);
  expect([grid[0], grid.at(-1)! > 4800]).toEqual([0, true]);
});

test('spellings of one category are one point of the grid', () => {
  const column = columnOf('c', ['red ', 'Blue', 'Red', 'Red', NaN]);
  expect(cellsOf(defaultGrid(column, new Float64Array(5).fill(1), 40))).toEqual(['Blue', 'Red', null]);
  expect(cellsOf(givenGrid(column, ['BLUE']))).toEqual(['Blue']);
  expect(() => givenGrid(column, ['pink'])).toThrow(/never has the value "pink"/);
});

test('the partner is the column that interacts, not one that is merely correlated', () => {
  const random = seededRandom(3);
  const { rows } = madeRows(600, () => {
    const x = randomNormal(random);
    return [x, x + randomNormal(random) / 4, random() < 0.5 ? 'yes' : 'no', random()];
  });
  const shapOf = (formula: (...cells: any[]) => number) =>
    Array.from({ length: 600 }, (_, row) => formula(...rows.columns.map((column) => cellAt(column, row))));
  expect(
    strongestPartner(
      rows,
      0,
      shapOf((x, _, flag) => x + (flag === 'yes' ? x : -x) / 4),
    ),
  ).toBe(2);
  expect(
    strongestPartner(
      rows,
      0,
      shapOf((x) => Math.tanh(x)),
    ),
  ).toBeUndefined();
});

test.each([
  [[0.6, 0.6, 0.42, 0.42], 'As debt goes from 0.6 to 0.8, the chance of approved = 1 falls by 18 points.'],
  [
    [0.2, 0.5, 0.5, 0.3],
    'As debt goes from 0.4 to 0.6, the chance of approved = 1 rises by 30 points; from 0.8 to 1 it falls by 20 points.',
  ],
  [[0.3, 0.1 + 0.2, 0.3, 0.3], 'Across these values, debt does not move the chance of approved = 1.'],
])('a curve is told by where it moves (%#)', (values, sentence) => {
  const about: any = { scale: 'probability', target: 'approved = 1' };
  expect(curveSentence(about, 'debt', { grid: [0.4, 0.6, 0.8, 1], values })).toBe(sentence);
});

test('the partner is found among more rows than a call takes arguments', () => {
  const random = seededRandom(4);
  const [x, flag] = [7, 2].map((levels) =>
    Array.from({ length: 140_000 }, () => Math.floor(random() * levels)),
  );
  const shap = x.map((value, row) => value * flag[row]);
  expect(strongestPartner(tableOf({ x, flag }), 0, shap)).toBe(1);
});
