// Brute force cannot reach paths of 70 players, but a tree that is one long AND has values in closed form.

import { describe, expect, it } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { prepareForest } from '../../../src/core/explain/shap/trees/forest';
import { planSegments } from '../../../src/core/explain/shap/trees/plan';
import { buildEnsemble, type SourceNode } from '../../../src/core/model/ensemble-builder';
import type { TreeEnsemble } from '../../../src/core/model/trees';
import { seededRandom } from '../../../src/core/stats/random';
import { tableOf } from '../../../src/core/table/build';
import { sliceRows } from '../../../src/core/table/table';
import { expectClose, modelOf, randomForest, randomRows } from './cases';

const PLAYERS = 70;
const players = Array.from({ length: PLAYERS }, (_, player) => player);
const factorial = (n: number): number => (n <= 1 ? 1 : n * factorial(n - 1));

/** 1 when every input is 1. Each split passes nine tenths of the cover on. */
function node(id: number): SourceNode {
  const cover = 0.9 ** Math.floor(id / 2) * (id % 2 ? 0.1 : 1);
  if (id % 2 || id === 2 * PLAYERS) return { values: [1 - (id % 2)], cover };
  return { feature: id / 2, threshold: 0.5, left: id + 1, right: id + 2, missingLeft: true, cover };
}
const trees = buildEnsemble([{ nodeCount: 2 * PLAYERS + 1, node }], { base: [0], featureCount: PLAYERS });
const conjunction = modelOf(
  PLAYERS,
  trees,
  players.map((input) => ({ input })),
);

const random = seededRandom(5);
const mostlyOnes = (count: number) =>
  Array.from({ length: count }, () => players.map(() => Number(random() > 0.04)));
const tableFrom = (rows: number[][]) =>
  tableOf(Object.fromEntries(players.map((i) => [`x${i}`, rows.map((row) => row[i])])));

function againstBaseline(row: number[], baseline: number[], player: number): number {
  if (players.some((i) => !row[i] && !baseline[i]) || row[player] === baseline[player]) return 0;
  const [needed, barred] = [baseline, row].map((cells) => cells.filter((cell) => !cell).length);
  const orders = row[player]
    ? factorial(needed - 1) * factorial(barred)
    : -factorial(needed) * factorial(barred - 1);
  return orders / factorial(needed + barred);
}

const rowSums = (matrices: Float64Array, size: number) =>
  Array.from({ length: matrices.length / size }, (_, i) =>
    matrices.subarray(i * size, (i + 1) * size).reduce((a, b) => a + b),
  );

describe('paths of more players than a word has bits', () => {
  it('match the closed form against a background', async () => {
    const [rows, baselines] = [mostlyOnes(40), mostlyOnes(200)];
    const expected = rows.flatMap((row) =>
      players.map((player) =>
        baselines.reduce((sum, baseline) => sum + againstBaseline(row, baseline, player) / 200, 0),
      ),
    );
    const explainer = createExplainer(conjunction, { background: tableFrom(baselines), seed: 1 });
    expectClose((await explainer.values(tableFrom(rows))).values, expected, 1e-12);
    expectClose(rowSums((await explainer.interactions(tableFrom(rows))).values, PLAYERS), expected, 1e-12);
  });

  it('match it path-dependently, by both methods', async () => {
    const rows = tableFrom([players.map(() => 1), ...mostlyOnes(5)]);
    const explainer = createExplainer(conjunction, { seed: 1 });
    const { values } = await explainer.values(rows);
    expectClose(
      values.subarray(0, PLAYERS),
      players.map(() => (1 - 0.9 ** PLAYERS) / PLAYERS),
      1e-12,
    );
    expectClose(rowSums((await explainer.interactions(rows)).values, PLAYERS), values, 1e-12);
  });

  it('add up in a tree of the greatest depth', async () => {
    const model = randomForest(random, { inputCount: 300, treeCount: 1, depth: 2000, bushiness: 0 });
    const rows = randomRows(random, 300, 3);
    for (const background of [undefined, randomRows(random, 300, 50)]) {
      const { base, values } = await createExplainer(model, { background, seed: 1 }).values(rows);
      expectClose(
        rowSums(values, 300).map((sum) => sum + base),
        await model.predict(rows),
      );
    }
  });
});

it('a background of several blocks, whose census splits a tree, gives the mean of its parts', async () => {
  const model = randomForest(random, { inputCount: 60, treeCount: 1, depth: 28, bushiness: 0.58 });
  const background = randomRows(random, 60, 18_000);
  const { structure, inputs } = model;
  const forest = prepareForest(structure!.predictor as TreeEnsemble, {
    structure: structure!,
    inputCount: inputs.length,
    contrast: Float64Array.of(1),
  });
  expect(planSegments(forest, 18_000).length).toBeGreaterThan(1);
  expect(planSegments(forest, 1000)).toHaveLength(1);

  const explain = async (start: number, end: number) => {
    const explainer = createExplainer(model, { background: sliceRows(background, start, end), seed: 1 });
    return (await explainer.values(sliceRows(background, 0, 6))).values;
  };
  const parts = await Promise.all(
    Array.from({ length: 18 }, (_, part) => explain(1000 * part, 1000 * (part + 1))),
  );
  expectClose(
    await explain(0, 18_000),
    parts[0].map((_, i) => parts.reduce((sum, part) => sum + part[i] / 18, 0)),
  );
});
