import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { cellAt, type Table } from '../../../src/core/table/table';
import type { ReadOptions } from '../../../src/formats/table/options';
import { loadTable } from '../../../src/runtime/load-table';

const folder = mkdtempSync(join(tmpdir(), 'tables-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function saved(content: string | Uint8Array, name = 'data.csv'): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const cellsOf = ({ rowCount, columns }: Table) =>
  Object.fromEntries(
    columns.map((column) => [column.name, Array.from({ length: rowCount }, (_, row) => cellAt(column, row))]),
  );

export const read = async (content: string | Uint8Array, options?: ReadOptions, name?: string) =>
  cellsOf((await loadTable(saved(content, name), options)).table);
