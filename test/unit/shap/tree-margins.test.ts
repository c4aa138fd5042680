import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildEnsemble, type SourceNode } from '../../../src/core/model/ensemble-builder';
import { encodeFeatures } from '../../../src/core/model/features';
import { treeMargins } from '../../../src/core/model/tree-margins';
import { goesLeft, type TreeEnsemble } from '../../../src/core/model/trees';
import { randomInt, seededRandom } from '../../../src/core/stats/random';
import { randomForest, randomRows } from './cases';

function byDefinition(trees: TreeEnsemble, row: number[]): number[] {
  const margins = [...trees.base];
  trees.treeMargin.forEach((margin, tree) => {
    let node = trees.treeStart[tree];
    while (trees.feature[node] >= 0)
      node = goesLeft(trees, node, row[trees.feature[node]]) ? node + 1 : trees.right[node];
    for (let i = 0; i < trees.leafWidth; i++) margins[margin + i] += trees.leafValues[trees.right[node] + i];
  });
  return margins;
}

it('the prediction kernel takes each row to the leaves that the definition does', () => {
  fc.assert(
    fc.property(fc.nat().map(seededRandom), fc.nat(7), fc.constantFrom(0, 0.1), (random, depth, missing) => {
      const shape = {
        inputCount: 5,
        treeCount: randomInt(random, 4),
        depth,
        margins: 3,
        leafWidth: 1 + randomInt(random, 3),
      };
      const { features, predictor } = randomForest(random, shape).structure!;
      const rows = randomRows(random, 5, 1 + randomInt(random, 600), missing);
      const columns = encodeFeatures(features, rows);
      for (const odd of [Infinity, -Infinity, -0, -1, 2.5])
        columns[0][randomInt(random, rows.rowCount)] = odd;
      const trees = predictor as TreeEnsemble;
      const expected = Array.from(columns[0], (_, row) =>
        byDefinition(
          trees,
          columns.map((column) => column[row]),
        ),
      );
      expect([...treeMargins(trees, columns, rows.rowCount)]).toEqual(expected.flat());
    }),
  );
});

it.each([undefined, 5, 14])('does so for a symmetric tree, and one that node %s alone spoils', (odd) => {
  const random = seededRandom(2);
  const node = (id: number): SourceNode => {
    if (id >= 15) return { values: [id] };
    const test = { feature: 31 - Math.clz32(id + 1), threshold: id === odd ? 0 : 2, missingLeft: false };
    return { ...test, left: 2 * id + 1, right: 2 * id + 2 };
  };
  const trees = buildEnsemble([{ nodeCount: 31, node }], { base: [0], featureCount: 4 });
  const rows = Array.from({ length: 301 }, () => Array.from({ length: 4 }, () => randomInt(random, 6)));
  const columns = rows[0].map((_, at) => Float64Array.from(rows, (row) => row[at]));
  expect([...treeMargins(trees, columns, rows.length)]).toEqual(
    rows.flatMap((row) => byDefinition(trees, row)),
  );
});
