import type { Literal, Operation } from '../../core/prepare/recipe';
import type { DataSource, Span } from '../analysis';
import type { FoundCutoff, Scorer } from '../decisions/uses';

/** A recipe's step while it is still part of a graph. */
export type Term = Operation & {
  readonly args: readonly Term[];
  /** The file that a raw column, or all rows, belong to. */
  readonly file?: string;
  /** The model that an output comes from. */
  readonly scorer?: Scorer;
};

/** Ends the name of a column that stands for several whose names we do not know. */
export const WILDCARD = '…';

export interface Column {
  readonly name: string;
  readonly value: Term;
  /** The raw columns that it carries. */
  readonly from: readonly string[];
  readonly type?: 'number' | 'text' | 'bool' | 'category' | 'date' | 'duration';
  readonly integer?: boolean;
  /** Set where numpy holds it in a type that rounds or overflows. */
  readonly narrow?: 'float32' | 'int8' | 'int16' | 'uint8' | 'uint16';
  /** Set where it may be held in a sparse matrix. */
  readonly isSparse?: boolean;
  /** For a duration that counts calendar months. */
  readonly months?: number;
  /** Covers every value that it can hold. */
  readonly levels?: readonly Literal[];
  /** The categories in their declared order, as `cut` gives them. */
  readonly categories?: readonly Literal[];
  /** Where they are not declared: the rows whose values became its categories, which later filters leave alone. */
  readonly categoryRows?: Term;
  /** For intervals, which sort by their order and not by their names. */
  readonly sortKey?: Term;
  /** Set when each cell is the list that splitting another column's text gives. */
  readonly split?: { readonly whole: Column; readonly separator: string | null };
  readonly span?: Span;
  /** Why it may carry more than `from`. */
  readonly doubt?: string;
  /** Why it may not be there. */
  readonly maybe?: string;
  /** Set when its place among the columns changes from run to run. */
  readonly unordered?: boolean;
  /** Set when it is made from a model's scores and is still a score. */
  readonly scorer?: Scorer;
  /** Set when it ranks those. */
  readonly rank?: { readonly isDescending: boolean; readonly isShare: boolean; readonly within?: string };
  /** Set when it is made from the result of cutting such scores. */
  readonly decision?: { readonly scorer: Scorer; readonly cutoff: FoundCutoff };
}

/**
 * `frame` and `series` have names, `array` and `vector` only positions. `row` and `cell` are what `apply`
 * hands to a function, `statistics` and `statistic` summarise all rows, and an `index` just picks rows.
 */
export type Form =
  'frame' | 'array' | 'series' | 'vector' | 'row' | 'cell' | 'statistics' | 'statistic' | 'index';

export interface Data {
  readonly form: Form;
  readonly columns: readonly Column[];
  readonly rows: Term;
  readonly source?: DataSource;
  readonly polars?: boolean;
  /** Set when there may be more columns. With `raw`, they are the file's own, untouched. */
  readonly rest?: { readonly reason: string; readonly raw?: boolean };
  /** Columns moved into the index. */
  readonly index?: readonly Column[];
  /** Whether the index no longer counts 0, 1, 2, … */
  readonly gapped?: boolean;
  /** Where it does not: the rows that it counted before it got its gaps. */
  readonly numbered?: Term;
  /**
   * Shared by pandas objects in which an index label means the same row. Filters and reorderings keep it, and
   * whatever may change the labels gives a new one. Absent where there may be no index.
   */
  readonly indexId?: symbol;
  /** Set for an `index` of positions rather than labels. */
  readonly counted?: boolean;
}

export const ALL_ROWS: Term = { op: 'all', args: [] };

export const isSingle = ({ form }: Data): boolean =>
  form === 'series' || form === 'vector' || form === 'cell';
export const isTable = ({ form }: Data): boolean => form === 'frame' || form === 'array';
export const isArray = ({ form }: Data): boolean => form === 'array' || form === 'vector';
export const hasRows = (data: Data): boolean => isSingle(data) || isTable(data) || data.form === 'row';
export const isLabelled = ({ form, polars }: Data): boolean =>
  !polars && (form === 'frame' || form === 'series');
export const isTime = ({ type }: Column): boolean => type === 'date' || type === 'duration';
export const isAllFloat32 = ({ columns }: Data): boolean =>
  columns.some(({ narrow }) => narrow === 'float32') &&
  columns.every(({ narrow, type }) => narrow !== undefined || type === 'bool');

export const isWide = ({ name }: Column): boolean => name.endsWith(WILDCARD);

export function rawColumns(columns: readonly Column[]): string[] {
  if (columns.length === 1) return [...columns[0].from];
  const names = new Set<string>();
  for (const { from } of columns) for (const name of from) names.add(name);
  return [...names];
}

export const withColumns = (data: Data, columns: readonly Column[]): Data => ({ ...data, columns });

export const mapColumns = (data: Data, change: (column: Column, at: number) => Column): Data =>
  withColumns(data, data.columns.map(change));

export const filterColumns = (data: Data, keeps: (column: Column, at: number) => boolean): Data =>
  withColumns(data, data.columns.filter(keeps));

/** A step that cannot be replayed still starts from these rows, so the filters before it hold. */
export const withRows = (data: Data, rows: Term): Data => ({
  ...data,
  rows: rows.op === 'opaque' && rows.args.length === 0 ? { ...rows, args: [data.rows] } : rows,
  gapped: true,
  numbered: data.gapped ? data.numbered : data.rows,
});

export const withNewIndex = (data: Data): Data => ({ ...data, indexId: Symbol() });

/** The index of what pandas makes by aligning these on their labels. */
export function commonIndex(parts: readonly Data[]): Data['indexId'] {
  const labelled = parts.filter(isLabelled);
  const id = labelled.at(0)?.indexId;
  return labelled.every(({ indexId }) => indexId === id) ? id : Symbol();
}

const SINGLE_FORMS: Partial<Record<Form, Form>> = {
  frame: 'series',
  array: 'vector',
  row: 'cell',
  statistics: 'statistic',
};

export function singleColumn(data: Data, column: Column): Data {
  return { ...data, form: SINGLE_FORMS[data.form] ?? data.form, columns: [column], rest: undefined };
}

export const asArray = (data: Data): Data =>
  hasRows(data)
    ? { ...data, form: isSingle(data) ? 'vector' : 'array', gapped: false, index: undefined, polars: false }
    : data;

/** After a step that changes every column, those that we have not seen are no longer raw. */
export const transformed = (data: Data, columns: readonly Column[]): Data => ({
  ...data,
  columns,
  rest: data.rest && { reason: data.rest.reason },
});

export const transformEach = (data: Data, change: (column: Column, at: number) => Column): Data =>
  transformed(data, data.columns.map(change));

/** A wide column's name that fails a test may stand for names that pass it. */
export const searched = (name: string, found: boolean | undefined): boolean | undefined =>
  found === false && name.endsWith(WILDCARD) ? undefined : found;

function testsPresence(test: Term, value: Term): boolean {
  if (test.op !== 'call') return false;
  if (test.name === 'and') return test.args.every((part) => testsPresence(part, value));
  const [inner] = test.args;
  return test.name === 'not' && inner.op === 'call' && inner.name === 'isMissing' && inner.args[0] === value;
}

/** A single column's values, where they are all sure to occur. */
export function exactLevels({ columns: [{ value, levels }], rows }: Data): readonly Literal[] | undefined {
  if (value.op !== 'column') return undefined;
  if (rows.op === 'all') return levels;
  const isOwnDropna = rows.op === 'filter' && rows.args[0].op === 'all' && testsPresence(rows.args[1], value);
  return isOwnDropna ? levels?.filter((level) => level !== null) : undefined;
}

/** `mode()` gives a Series, of which scripts take the first value. */
export const isMode = ({ form, columns }: Data): boolean =>
  form === 'statistic' && columns.some(({ value }) => value.op === 'statistic' && value.name === 'mode');
