import { compareCells } from '../../core/prepare/cell-functions';
import type { Literal, ValueOperation } from '../../core/prepare/recipe';
import { combine, constant, derive } from './combine';
import { WILDCARD, type Column, type Term } from './data';

/** The column and rows from which an encoder or scaler learned. */
export interface Fitted {
  readonly column: Column;
  readonly rows: Term;
}

type Options<Op> = Omit<Extract<ValueOperation, { op: Op }>, 'op'>;

export function lookUp(
  column: Column,
  pairs: readonly (readonly [Literal, Literal])[],
  otherwise: Column,
): Column {
  return combine('lookup', [column, otherwise, ...pairs.flat().map(constant)]);
}

export const codesInOrder = (column: Column, order: readonly Literal[], otherwise: Literal): Column =>
  lookUp(
    column,
    order.map((level, code) => [level, code]),
    constant(otherwise),
  );

export function labelCodes(column: Column, fitted: Fitted, options: Options<'code'>): Column {
  const value: Term = {
    op: 'code',
    ...options,
    args: [column.sortKey ?? column.value, fitted.column.sortKey ?? fitted.column.value, fitted.rows],
  };
  return derive(value, [column], { type: 'number', integer: true });
}

export const inSparseMatrix = (columns: readonly Column[]): Column[] =>
  columns.map((column) => ({ ...column, isSparse: true }));

/** One column per level where the header tells the levels; otherwise one wide column for them all. */
export function oneHot(
  column: Column,
  fitted: Fitted,
  prefix: string,
  options: Options<'oneHot'>,
  type: Column['type'],
): Column[] {
  const value: Term = { op: 'oneHot', ...options, args: [column.value, fitted.column.value, fitted.rows] };
  const seen = fitted.column.levels?.filter((level) => level !== null).sort(compareCells);
  const levels = options.levels ?? seen;
  const mayHaveGap =
    options.missing === 'always' || (options.missing === 'seen' && fitted.column.levels?.includes(null));
  // A number's name is `2` or `2.0`, by a type that we know only for a raw column.
  const isWhole = column.value.op === 'column' && column.integer;
  if (!levels?.every((level) => isWhole === true || typeof level === 'string'))
    return [derive(value, [column], { name: prefix + WILDCARD, type })];
  const dropsFirst =
    options.drop === 'first' || (options.drop === 'binary' && levels.length === 2 && !mayHaveGap);
  return [...levels.slice(dropsFirst ? 1 : 0), ...(mayHaveGap ? ['nan'] : [])].map((level) =>
    derive({ op: 'pick', level: String(level), args: [value] }, [column], {
      name: prefix + String(level),
      type,
    }),
  );
}
