import { withoutMatches } from '../../core/prepare/merge';
import { mapColumn } from '../../core/table/build';
import { cellAt, type Column, type Table } from '../../core/table/table';
import type { DecimalMark, ReadOptions } from '../../formats/table/options';
import { loadTable } from '../../runtime/load-table';
import type { Request } from '../request';
import type { OpenAudit } from './audit';
import { readOptionsOf } from './data';
import { cachedTable } from './table';
import { isObserved } from '../../protocol/audit-files';

/** A file's columns of numbers, each beside its cells' own text. */
async function spellingsIn(path: string, read: ReadOptions | undefined, request: Request) {
  const { withIndex, decimal } = await cachedTable(path, read, request);
  // A run's record holds numbers as Python had them, with no text behind.
  if (isObserved({ data: path })) return { decimal, rowCount: withIndex.rowCount, pairs: [] };
  const numbers = withIndex.columns.filter(({ kind }) => kind === 'numeric');
  const { table } = await loadTable(path, { ...read, text: numbers.map(({ name }) => name) }, request.job);
  const textOf = (column: Column) => table.columns.find(({ name }) => name === column.name) ?? column;
  return { decimal, rowCount: withIndex.rowCount, pairs: numbers.map((column) => [column, textOf(column)]) };
}

/** The audit's data with every number spelt as in its file, so that `00501` can leave as it came. */
export async function dataAsWritten(audit: OpenAudit): Promise<{ table: Table; decimal: DecimalMark }> {
  const { spec, request } = audit;
  const table = withoutMatches((await audit.data()).withIndex);
  const own = await spellingsIn(spec.data, readOptionsOf(spec), request);
  const written = new Map(own.pairs.map(([{ name }, text]) => [name, text]));
  for (const { data, read } of [...(spec.training?.merged ?? []), ...(spec.join ? [spec.join] : [])]) {
    const { pairs, rowCount } = await spellingsIn(data, read, request);
    for (const [numbers, text] of pairs) {
      const brought = table.columns.find(({ name }) => name === numbers.name && !written.has(name));
      if (!brought) continue;
      // Its rows have been matched and repeated, so its cells are known by their values.
      const spelling = new Map(
        Array.from({ length: rowCount }, (_, row) => [cellAt(numbers, row), cellAt(text, row)]),
      );
      written.set(
        brought.name,
        mapColumn(brought, (cell) => spelling.get(cell) ?? cell),
      );
    }
  }
  const columns = table.columns.map((column) => written.get(column.name) ?? column);
  return { table: { ...table, columns }, decimal: own.decimal ?? '.' };
}
