// The models that test/parity/pickle/generate.py saved, unpacked into a temporary folder.

import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll } from 'vitest';
import { bindModel } from '../../src/core/model/bind/bind';
import type { Model } from '../../src/core/model/model';
import { columnsFrom } from '../../src/core/model/witness';
import { hear } from '../../src/core/proof/hearing';
import { countTo } from '../../src/core/stats/indices';
import { tableOf } from '../../src/core/table/build';
import { takeColumnRows } from '../../src/core/table/table';
import { loadModel } from '../../src/runtime/load-model';

type Rows = Record<string, (number | string | null)[]>;

export interface SavedCase {
  rows: Rows;
  scores: number[];
  labels?: string[];
  preprocessors?: string[];
}

const FIXTURES = join(__dirname, '../parity/pickle/fixtures');

export const SUITES = readdirSync(FIXTURES).map((name) => basename(name, '.zip'));

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'evenhand-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function savedModels(suite: string) {
  const folder = temporaryFolder();
  const files = unzipSync(readFileSync(join(FIXTURES, `${suite}.zip`)));
  const pathOf = (name: string) => join(folder, name);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), bytes);
  }
  const cases: Record<string, SavedCase> = JSON.parse(new TextDecoder().decode(files['cases.json']));
  const load = (name: string, preprocessors = cases[name]?.preprocessors) =>
    loadModel(pathOf(name), { threads: 1, preprocessors: preprocessors?.map(pathOf) });
  const decisionsOf = (name: string) => loadModel(pathOf(name), { threads: 1, decisions: true });
  return { files, cases, pathOf, load, decisionsOf };
}

export function bindRows(model: Model, rows: Rows) {
  const cells = Object.entries(rows).map(([name, column]) => [name, column.map((cell) => cell ?? NaN)]);
  return bindModel(model, tableOf(Object.fromEntries(cells)), {});
}

export function predictRows(model: Model, rows: Rows): Promise<Float64Array> {
  const bound = bindRows(model, rows);
  return bound.model.predict(bound.rows);
}

/** What `predict` gives in Python. */
export function labelsOf(
  { classes = ['0', '1'], outputCount, threshold = 0.5 }: Model,
  scores: Float64Array,
) {
  return Array.from({ length: scores.length / outputCount }, (_, row) => {
    const own = scores.subarray(row * outputCount, (row + 1) * outputCount);
    return classes[outputCount === 1 ? Number(own[0] >= threshold) : own.indexOf(Math.max(...own))];
  });
}

/** Relative for values above 1. */
export const largestError = (actual: ArrayLike<number>, expected: number[]) =>
  actual.length === expected.length
    ? Math.max(...expected.map((value, at) => Math.abs(actual[at] - value) / Math.max(1, Math.abs(value))))
    : Infinity;

/** What a model's records say of the rows that it was trained on, or of those that `rowAt` puts in their places. */
export async function hearOnTraining(
  { files, cases, load }: ReturnType<typeof savedModels>,
  name: string,
  rowAt = (place: number) => place,
) {
  const training = JSON.parse(new TextDecoder().decode(files['training.json']));
  const columns = Object.keys(cases[name].rows).map((column) => [column, training.rows[column]]);
  const { model, rows } = bindRows(await load(name), Object.fromEntries(columns));
  const target = training.targets[model.task === 'binary' ? 'coded' : model.task];
  return hear(model.witnesses ?? [], {
    rows: countTo(rows.rowCount).map(rowAt),
    isOrdered: true,
    mayBeFewer: false,
    mayBeMore: false,
    target: Float64Array.from(target),
    inputsOf: (some) => columnsFrom((input) => takeColumnRows(rows.columns[input], some)),
  });
}
