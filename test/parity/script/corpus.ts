import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Table } from '../../../src/core/table/table';
import { loadTable } from '../../../src/runtime/load-table';
import type { DataSource, HeaderColumn } from '../../../src/script/analysis';
import { ScriptReader } from '../../../src/script/script-reader';

export const FIXTURES = join(__dirname, 'fixtures');

export const SCRIPTS = readdirSync(join(FIXTURES, 'scripts')).map((name) => {
  const text = readFileSync(join(FIXTURES, 'scripts', name), 'utf8');
  return { name, text, cells: text.split(/(?<=^# %%\n)/m) };
});

export async function tableOf({ path, options }: DataSource): Promise<Table> {
  return (await loadTable(join(FIXTURES, path), options)).table;
}

async function headerOf(source: DataSource): Promise<HeaderColumn[] | null> {
  if (!existsSync(join(FIXTURES, source.path))) return null;
  return (await tableOf(source)).columns.map((column) =>
    column.kind === 'numeric'
      ? { name: column.name, kind: 'numeric', integer: column.values.every(Number.isInteger) }
      : { ...column, gaps: column.codes.includes(-1) },
  );
}

function moduleText(name: string): string | null {
  const path = join(FIXTURES, 'modules', `${name.replaceAll('.', '/')}.py`);
  return existsSync(path) ? readFileSync(path, 'utf8') : null;
}

export const reader = new ScriptReader(async ({ sources, modules }) => ({
  headers: await Promise.all(sources.map(headerOf)),
  modules: modules.map(moduleText),
}));
