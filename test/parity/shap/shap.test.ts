import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'vitest';
import { createExplainer } from '../../../src/core/explain/shap/explainer';
import { columnOf } from '../../../src/core/table/build';
import { sliceRows } from '../../../src/core/table/table';
import { loadModel } from '../../../src/runtime/load-model';
import { expectClose } from '../../unit/shap/cases';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const { rowCount, data, cases } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

it.each<any>(cases)('SHAP values agree with $name', async (expected) => {
  const cells: (number | null)[][] = data[expected.data];
  const columns = cells.map((column, i) =>
    columnOf(
      `x${i}`,
      column.map((cell) => cell ?? NaN),
    ),
  );
  const table = { rowCount: cells[0].length, columns };
  const rows = sliceRows(table, 0, rowCount);
  const background = expected.background && sliceRows(table, 0, expected.background);
  const model = await loadModel(fixture(expected.file), { threads: 1 });
  const explainer = createExplainer(model, { background, output: expected.output, seed: 1 });
  const { base, values } = await explainer.values(rows);
  expectClose([base, ...values], [...expected.base, ...expected.values], 2e-6);
  if (expected.interactions)
    expectClose((await explainer.interactions(rows)).values, expected.interactions, 2e-6);
});
