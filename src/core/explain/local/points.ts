import type { Job } from '../../job';
import type { Model } from '../../model/model';
import { allocateCodes, type Cell, type Column, type Table } from '../../table/table';
import { outputOf } from '../scorer';

/** A real or made-up row of some table: per column, its number or its category's code. */
export type Point = Float64Array;

/** One score for each row. */
export type Scorer = (rows: Table, job?: Job) => Promise<Float64Array>;

/** Rows of the data that stand for all of it. */
export interface Reference {
  readonly rows: Table;
  readonly weights?: Float64Array;
}

export const entriesOf = (column: Column): ArrayLike<number> =>
  column.kind === 'numeric' ? column.values : column.codes;

export const cellOfEntry = (column: Column, entry: number): Cell =>
  column.kind === 'numeric' ? entry : (column.levels[entry] ?? NaN);

export const pointAt = ({ columns }: Table, row: number): Point =>
  Float64Array.from(columns, (column) => entriesOf(column)[row]);

export const pointsOf = (table: Table): Point[] =>
  Array.from({ length: table.rowCount }, (_, row) => pointAt(table, row));

export function columnLike(column: Column, entries: Float64Array): Column {
  if (column.kind === 'numeric') return { ...column, values: entries };
  const codes = allocateCodes(entries.length, column.levels.length);
  codes.set(entries);
  return { ...column, codes };
}

/** The points as rows with the columns of `like`. */
export function tableOfPoints(like: Table, points: readonly Point[]): Table {
  const columns = like.columns.map((column, at) => {
    const entries = new Float64Array(points.length);
    for (let row = 0; row < points.length; row++) entries[row] = points[row][at];
    return columnLike(column, entries);
  });
  return { rowCount: points.length, columns };
}

export const outputScorer =
  (model: Model, output: number): Scorer =>
  async (rows, job) =>
    outputOf(await model.predict(rows, job), model.outputCount, output);

/** Which columns hold codes, even if as numbers, so that nothing lies between two of their values. */
export const categoricalInputs = ({ inputs }: Model, { columns }: Table): boolean[] =>
  columns.map(
    ({ kind }, at) =>
      kind === 'category' || inputs[at].type === 'category' || Boolean(inputs[at].categories?.length),
  );
