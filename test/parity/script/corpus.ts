import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Replayed } from '../../../src/core/prepare/replay';
import { mapColumn } from '../../../src/core/table/build';
import { requireColumn, type Table } from '../../../src/core/table/table';
import { loadTable } from '../../../src/runtime/load-table';
import type { DataSource, HeaderColumn } from '../../../src/script/analysis';
import { ScriptReader } from '../../../src/script/script-reader';

export const FIXTURES = join(__dirname, 'fixtures');

export const SCRIPTS = readdirSync(join(FIXTURES, 'scripts')).map((name) => {
  const text = readFileSync(join(FIXTURES, 'scripts', name), 'utf8');
  return { name, text, cells: text.split(/(?<=^# %%\n)/m) };
});

export async function tableOf(
  { path, options }: Pick<DataSource, 'path' | 'options'>,
  folder = FIXTURES,
): Promise<Table> {
  return (await loadTable(join(folder, path), options)).table;
}

async function headerOf(source: DataSource, folder: string): Promise<HeaderColumn[] | null> {
  if (!existsSync(join(folder, source.path))) return null;
  return (await tableOf(source, folder)).columns.map((column) =>
    column.kind === 'numeric'
      ? { name: column.name, kind: 'numeric', integer: column.values.every(Number.isInteger) }
      : { ...column, gaps: column.codes.includes(-1) },
  );
}

function moduleText(name: string) {
  const path = `${name.replaceAll('.', '/')}.py`;
  const file = join(FIXTURES, 'modules', path);
  return existsSync(file) ? { path, cells: [readFileSync(file, 'utf8')] } : null;
}

export const readerOf = (folder: string) =>
  new ScriptReader(async ({ sources, modules }) => ({
    headers: await Promise.all(sources.map((source) => headerOf(source, folder))),
    modules: modules.map(moduleText),
  }));
export const reader = readerOf(FIXTURES);

export const preparedColumns = ({ inputs, table }: Replayed) =>
  inputs!.map(({ column, derive, map }) =>
    mapColumn(derive?.(table) ?? requireColumn(table, column, 'an input'), map ?? ((cell) => cell)),
  );
