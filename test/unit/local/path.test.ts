import { expect, test } from 'vitest';
import { createPathTracer } from '../../../src/core/explain/path/path';
import { identityLink } from '../../../src/core/model/link';
import { structuredModel } from '../../../src/core/model/structured';
import { buildEnsemble } from '../../../src/core/model/ensemble-builder';
import { tableOf } from '../../../src/core/table/build';
import { takeRows } from '../../../src/core/table/table';

const nodes = [
  { feature: 0, threshold: -0.25, left: 1, right: 2, missingLeft: false },
  { values: [10] },
  { feature: 1, threshold: 0.5, left: 3, right: 4, missingLeft: true },
  { values: [2] },
  { values: [6] },
];
const model = structuredModel({
  description: 'A tree with no covers, on a reversed scale and a dummy',
  inputs: [{ type: 'number' }, { type: 'category' }],
  task: 'regression',
  outputCount: 1,
  structure: {
    features: [
      { input: 0, encode: (cell) => (50 - Number(cell)) / 20 },
      { input: 1, encode: (cell) => Number(cell === 'Oslo') },
    ],
    predictor: buildEnsemble([{ nodeCount: 5, node: (id) => nodes[id] }], { base: [0], featureCount: 2 }),
    link: identityLink,
    scale: 'value',
  },
});
const rows = tableOf({ speed: [80, 20, NaN, 30], city: ['Oslo', 'Oslo', 'Rome', 'Bern'] });
const traced = (row) => createPathTracer(model, 0, { rows })!(takeRows(rows, [row]), 1);
const testsOf = (row) => traced(row).trees[0].steps.map(({ test }) => test);

test('splits on encoded features are told in the raw columns', () => {
  expect(testsOf(0)).toEqual([{ kind: 'range', low: { value: 55, included: true } }]);
  expect(testsOf(1)).toEqual([
    { kind: 'range', high: { value: 55, included: false } },
    { kind: 'among', values: ['Oslo'] },
  ]);
  expect(testsOf(2)).toEqual([{ kind: 'missing' }, { kind: 'not-among', values: ['Oslo'] }]);
});

test('without covers, effects are differences between means of the data', () => {
  const { base, values } = traced(1);
  expect(base).toBeCloseTo((10 + 6 + 2 + 2) / 4);
  expect(values[0]).toBeCloseTo(10 / 3 - 5);
  expect(values[1]).toBeCloseTo(6 - 10 / 3);
});
