import { withoutMatches } from '../../core/prepare/merge';
import { tidyLevels } from '../../core/table/tidy';
import type { ReadOptions } from '../../formats/table/options';
import type { Audit } from '../../protocol/audit';
import { isObserved } from '../../protocol/audit-files';
import { fileState } from '../../runtime/files';
import * as tables from '../../runtime/load-table';
import { asMerged, readOptionsOf } from '../open/data';
import { rowsOfQuery } from '../open/held-out-query';
import { cachedTable } from '../open/table';
import type { Handler, Request } from '../request';

/** Enough rows to meet both classes of a label in most files, even sorted ones. */
const PEEK_ROWS = 20_000;
const WHOLE_READ_BYTES = 16 * 2 ** 20;
const VALUES_SHOWN = 12;

/** A small file is read whole, which the audit would do next anyway; of a larger one, the first rows. */
export async function peek(path: string, read: ReadOptions | undefined, request: Request) {
  if (isObserved({ data: path }) || ((await fileState(path))?.bytes ?? 0) <= WHOLE_READ_BYTES) {
    const { withIndex, spellings, categories } = await cachedTable(path, read, request);
    return { ...withIndex, spellings, categories, isWhole: true };
  }
  const compute = () => tables.peekTable(path, read, PEEK_ROWS);
  const table = await request.cache.get({ key: ['peek', read ?? {}], files: [path], compute }, request.job);
  return { ...table, isWhole: table.rowCount < PEEK_ROWS };
}

/** The first rows of the audit's data, and of its second file. The two are not row for row. */
export async function peekColumns(audit: Audit, request: Request) {
  const first = await peek(audit.data, readOptionsOf(audit), request);
  const own = withoutMatches(await asMerged(first, audit, request));
  const second = audit.join && (await peek(audit.join.data, audit.join.read, request));
  const extra =
    second?.columns.filter(({ name }) => !own.columns.some((column) => column.name === name)) ?? [];
  return { ...own, columns: [...own.columns, ...extra] };
}

export const listColumns: Handler<'listColumns'> = async ({ audit }, request) =>
  (await peekColumns(audit.spec, request)).columns.map((column) => {
    const { labels } = tidyLevels(column)!;
    const range =
      column.kind === 'numeric' && labels.length > 0
        ? ([+labels[0], +labels.at(-1)!] as [number, number])
        : undefined;
    return { name: column.name, values: labels.slice(0, VALUES_SHOWN), distinct: labels.length, range };
  });

export const countHeldOut: Handler<'countHeldOut'> = async ({ audit, query }) =>
  (await rowsOfQuery(query, (await audit.data()).withIndex)).length;

export const rowAtLine: Handler<'rowAtLine'> = async ({ audit, line }) => {
  const { spec } = audit.onFile(audit.spec.newRows ?? audit.spec.data);
  return (await tables.rowAtLine(spec.data, readOptionsOf(spec), line)) ?? null;
};
