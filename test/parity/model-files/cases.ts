import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Model } from '../../../src/core/model/model';
import { tableOf } from '../../../src/core/table/build';
import { readCatboost } from '../../../src/formats/catboost/read';
import { readLightgbm } from '../../../src/formats/lightgbm/read';
import { readXgboost } from '../../../src/formats/xgboost/read';
import { loadOnnx } from '../../../src/runtime/onnx';

export const fixture = (...parts: string[]) => join(import.meta.dirname, 'fixtures', ...parts);

export const FOLDERS = readdirSync(fixture()).filter((folder) => !/^(scaled|keras)/.test(folder));

export function casesIn(folder: string): any[] {
  const entries = JSON.parse(readFileSync(fixture(folder, 'cases.json'), 'utf8'));
  // Each CatBoost model is saved in both of its formats.
  const binaries =
    folder === 'catboost'
      ? entries.map((entry) => ({ ...entry, file: entry.file.replace('json', 'cbm') }))
      : [];
  return [...entries, ...binaries].map((entry) => {
    const columns = Object.entries<any[]>(entry.rows).map(([name, cells]) => [
      name,
      cells.map((cell) => cell ?? NaN),
    ]);
    // Reversed, since only names may decide.
    return { ...entry, table: tableOf(Object.fromEntries(columns.reverse())) };
  });
}

export async function readFixture(folder: string, file: string, options = {}): Promise<Model> {
  const path = fixture(folder, file);
  if (file.endsWith('.onnx')) return loadOnnx(path, { threads: 1 });
  if (file.endsWith('.txt')) return readLightgbm(readFileSync(path, 'utf8'), options);
  return folder === 'catboost' ? readCatboost(readFileSync(path)) : readXgboost(readFileSync(path), options);
}
