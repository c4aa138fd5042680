import { aliases, type Call, type Functions } from '../run/call';
import { PyObject, type Value } from '../run/values';

/** A connection to an SQLite file. */
export class Database extends PyObject {
  constructor(readonly path: string) {
    super();
  }

  placeOf(table: string): string {
    return `${this.path}#${table.toLowerCase()}`;
  }

  override method(name: string): Value | undefined {
    return /^(connect|begin|raw_connection)$/.test(name) ? this : undefined;
  }
}

const NAME = /^(?:\w+|"[^"]+"|`[^`]+`|\[[^\]]+\])$/;
const SELECT = /^select (.+?) from (\w+|"[^"]+"|`[^`]+`|\[[^\]]+\])( (?:where|order by|limit) .*)?$/i;

const unquoted = (name: string) => name.replace(/^["`[]|["`\]]$/g, '');

/** A table's name, or a query of plain columns of one table. `choosesRows` is set where a clause follows. */
export function parseSelect(
  sql: string,
): { table: string; columns?: string[]; choosesRows?: boolean } | undefined {
  const text = sql.replace(/\s+/g, ' ').trim().replace(/ ?;$/, '');
  if (NAME.test(text)) return { table: unquoted(text) };
  const [, list, table, clause] = (SELECT.exec(text) ?? []) as (string | undefined)[];
  const columns = list === '*' ? undefined : list?.split(',').map((name) => name.trim());
  if (!table || columns?.some((name) => !NAME.test(name)) || / (union|group by) /i.test(clause ?? ''))
    return undefined;
  return { table: unquoted(table), columns: columns?.map(unquoted), choosesRows: clause !== undefined };
}

export const DATABASES: Functions = {
  'sqlite3.connect'(call) {
    const path = call.text(0, 'database');
    return path === undefined ? undefined : new Database(path);
  },
  'sqlalchemy.create_engine'(call) {
    const path = /^sqlite:\/\/\/(.+)/.exec(call.text(0, 'url') ?? '')?.[1];
    return path === undefined ? undefined : new Database(path);
  },
  ...aliases('sqlalchemy.text contextlib.closing', ({ args }: Call) => args[0]),
};
