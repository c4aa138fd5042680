import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fitBooster } from '../../../src/core/learn/booster';
import { fitLinear } from '../../../src/core/learn/linear';
import { fitTree } from '../../../src/core/learn/tree';
import { tableOf } from '../../../src/core/table/build';

const { columns, targets, weights, trainRows, cases } = JSON.parse(
  readFileSync(join(import.meta.dirname, 'fixtures', 'expected.json'), 'utf8'),
  (_, value) => value ?? NaN,
);
const whole = tableOf(columns);
const numbers = { ...whole, columns: whole.columns.filter(({ kind }) => kind === 'numeric') };
const rows = [...Array(trainRows).keys()];
const LEARNERS: any = { linear: fitLinear, tree: fitTree, booster: fitBooster };

it.each<any>(cases)('$learner, $task, weighted $weighted, $settings', async (expected) => {
  const { learner, task, weighted, settings } = expected;
  const table = learner === 'linear' ? whole : numbers;
  const training = {
    task,
    target: targets[task],
    weights: weighted ? weights : undefined,
    rows,
    ...settings,
  };
  const scores = await (await LEARNERS[learner](table, training)).predict(table);
  // LightGBM does not put a threshold midway across values that a node lacks, so only its own rows compare.
  const compared = learner === 'booster' ? scores.subarray(0, trainRows) : scores;
  const gaps = compared.map((score: number, row: number) => Math.abs(score - expected.scores[row]));
  expect(Math.max(...gaps)).toBeLessThan(1e-6);
});
