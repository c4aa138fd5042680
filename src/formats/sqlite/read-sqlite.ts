import { InputError, quoteList } from '../../core/errors';
import { setting } from '../../core/settings';
import { spell } from '../table/column-builder';
import { readGrid } from '../table/grid';
import { findLayout, SAMPLE_ROWS } from '../table/layout';
import type { LoadedTable, ReadRequest } from '../table/reading';
import { RowBatch } from '../table/row-batch';
import { damaged, DatabaseFile } from './b-tree';

const BATCH_ROWS = 1024;
const TOKEN =
  /--.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"]|"")*"|'(?:[^']|'')*'|`[^`]*`|\[[^\]]*\]|[(),]|[^\s(),"'`[]+/g;

const unquoted = (name: string) =>
  /^["'`[]/.test(name) ? name.slice(1, -1).replaceAll(name[0].repeat(2), name[0]) : name;

/** The columns of a CREATE TABLE statement. An INTEGER PRIMARY KEY is stored as the row's id. */
function columnsOf(sql: string): { name: string; isRowId: boolean }[] {
  const definitions: string[][] = [[]];
  let depth = 0;
  for (const [token] of sql.matchAll(TOKEN)) {
    if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    else if (token === ',' && depth === 1) definitions.push([]);
    else if (depth > 0 && !/^(--|\/\*)/.test(token)) definitions.at(-1)!.push(token);
    else if (/^without$/i.test(token))
      throw new InputError('A table WITHOUT ROWID is not read. Export it as CSV.');
  }
  const isConstraint = ([first = 'check']: string[]) =>
    /^(constraint|primary|unique|check|foreign)$/i.test(first);
  const keys = definitions.filter(isConstraint).map((words) => words.map(unquoted).join(' ').toLowerCase());
  return definitions
    .filter((words) => !isConstraint(words))
    .map(([written, ...rest]) => {
      const [name, type] = [unquoted(written), rest.join(' ').toLowerCase()];
      if (/(^| )as /.test(type) && !type.includes('stored'))
        throw new InputError(
          `Column "${name}" is computed by SQL, which is not run. Export the table as CSV.`,
        );
      const isKey =
        /primary key(?! desc)/.test(type) ||
        keys.some((key) => key.replace(/ autoincrement$/, '').endsWith(`primary key ${name.toLowerCase()}`));
      return { name, isRowId: /^integer( |$)/.test(type) && isKey };
    });
}

function chooseTable(file: DatabaseFile, wanted: string | undefined) {
  const tables = [...file.rows(1)].flatMap(({ values: [type, name, , root, sql] }) =>
    type === 'table' && root && !String(name).startsWith('sqlite_')
      ? { name: String(name), root: Number(root), sql: String(sql) }
      : [],
  );
  const chosen = tables.find(({ name }) => name.toLowerCase() === (wanted ?? name).toLowerCase());
  const names = tables.map(({ name }) => name);
  if (chosen) return { ...chosen, others: names.filter((name) => name !== chosen.name) };
  throw new InputError(
    names.length === 0
      ? 'The database has no table.'
      : `There is no table "${wanted}", and views are not read. The tables are ${quoteList(names)}.`,
  );
}

async function readTable(file: DatabaseFile, request: ReadRequest): Promise<LoadedTable> {
  const { sheet } = request.options;
  const { name, root, sql, others } = chooseTable(file, sheet);
  const columns = columnsOf(sql);
  if (columns.length === 0) throw damaged();
  const rows = [columns.map((column) => column.name)];
  for (const { id, values } of file.rows(root)) {
    if (rows.length > request.rowLimit) break;
    // A row from before a column was added lacks it, and stands for its default.
    if (values.length < columns.length && /\bdefault\b/i.test(sql))
      throw new InputError(
        `Table "${name}" has rows that rely on a later column's default. Export it as CSV.`,
      );
    rows.push(columns.map(({ isRowId }, at) => spell(isRowId ? id : (values[at] ?? null))));
  }
  const sample = rows.slice(0, SAMPLE_ROWS).map((cells, line) => ({ cells, line }));
  const layout = findLayout(sample, { header: true, skipRows: 0 });
  function* batches() {
    for (let start = 1; start < rows.length; start += BATCH_ROWS) {
      const end = Math.min(start + BATCH_ROWS, rows.length);
      const batch = new RowBatch(layout, end / rows.length);
      for (let line = start; line < end; line++) batch.add(rows[line], line);
      yield batch;
    }
  }
  const loaded = await readGrid({ layout, presumesPoint: true, batches }, request);
  if (sheet === undefined && others.length > 0)
    loaded.notes.unshift(`Table "${name}" was read. Choose ${quoteList(others)} with ${setting('sheet')}.`);
  return loaded;
}

/** The table that `sheet` names, or else the first. */
export async function readSqlite(bytes: Uint8Array, request: ReadRequest): Promise<LoadedTable> {
  try {
    return await readTable(new DatabaseFile(bytes), request);
  } catch (error) {
    throw error instanceof RangeError ? damaged() : error;
  }
}
