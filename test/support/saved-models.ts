// The models that test/parity/pickle/generate.py saved, unpacked into a temporary folder.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll } from 'vitest';
import { bindModel } from '../../src/core/model/bind/bind';
import type { Model } from '../../src/core/model/model';
import { tableOf } from '../../src/core/table/build';
import { loadModel } from '../../src/runtime/load-model';

type Rows = Record<string, (number | string | null)[]>;

export interface SavedCase {
  rows: Rows;
  scores: number[];
  labels?: string[];
  preprocessors?: string[];
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'evenhand-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function savedModels(version: string) {
  const folder = temporaryFolder();
  const files = unzipSync(readFileSync(join(__dirname, `../parity/pickle/fixtures/sklearn-${version}.zip`)));
  const pathOf = (name: string) => join(folder, name);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), bytes);
  }
  const cases: Record<string, SavedCase> = JSON.parse(new TextDecoder().decode(files['cases.json']));
  const load = (name: string, preprocessors = cases[name]?.preprocessors) =>
    loadModel(pathOf(name), { threads: 1, preprocessors: preprocessors?.map(pathOf) });
  return { files, cases, pathOf, load };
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
