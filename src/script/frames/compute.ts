import { CELL_FUNCTIONS } from '../../core/prepare/cell-functions';
import type { CellFunction, Literal, Statistic } from '../../core/prepare/recipe';
import { words, type Call } from '../run/call';
import type { Machine } from '../run/machine';
import { reasonOf } from '../run/unknown';
import { Either, Frame, literalOf, oneOrMany, Unknown, type Value } from '../run/values';
import {
  ALL_ROWS,
  hasRows,
  isTable,
  rawColumns,
  transformed,
  type Column,
  type Data,
  type Form,
  type Term,
} from './data';

const TESTS = words('== != < <= > >= and or not in isMissing contains startswith endswith');
const TEXT_FUNCTIONS = words('text strip lstrip rstrip lower upper title capitalize replace part extract');
const CHOICES = words('where fill lookup');

export function constant(value: Literal): Column {
  if (value === Infinity || value === -Infinity)
    return combine('/', [constant(Math.sign(value)), constant(0)]);
  const type = value === null ? undefined : typeof value === 'string' ? 'text' : 'number';
  const integer = Number.isInteger(value);
  return { name: '', value: { op: 'constant', value, args: [] }, from: [], type, integer, levels: [value] };
}

/** A new column that carries what its parts do, under the name of the first that has one. */
export function derive(value: Term, parts: readonly Column[], traits?: Partial<Column>): Column {
  const main = parts.find(({ from }) => from.length > 0) ?? parts.at(0);
  const doubt = parts.find((part) => part.doubt)?.doubt;
  return {
    name: main?.name ?? '',
    span: main?.span,
    maybe: main?.maybe,
    unordered: main?.unordered,
    value,
    from: rawColumns(parts),
    doubt,
    ...traits,
  };
}

/** The operands that a choice picks its result from. */
function outcomes(name: CellFunction, operands: readonly Column[]): readonly Column[] {
  if (name === 'lookup') return operands.filter((_, i) => i % 2 === 1);
  return name === 'where' ? operands.slice(1) : operands;
}

function levelsOf(name: CellFunction, operands: readonly Column[]): Literal[] | undefined {
  const [first] = operands;
  const fixed = (column: Column) => column === first || column.value.op === 'constant';
  if (name === 'extract') return undefined;
  if (first.levels && first.type !== 'number' && operands.every(fixed)) {
    const apply = (level: Literal) =>
      CELL_FUNCTIONS[name](
        ...operands.map((column) => (column === first ? level : column.levels![0]) ?? NaN),
      );
    return [...new Set(first.levels.map(apply).map((cell) => (Number.isNaN(cell) ? null : cell)))];
  }
  if (!CHOICES.has(name)) return undefined;
  const choices = outcomes(name, operands);
  return choices.every(({ levels }) => levels)
    ? [...new Set(choices.flatMap(({ levels }) => levels!))]
    : undefined;
}

export function combine(name: CellFunction, operands: readonly Column[]): Column {
  const value: Term = { op: 'call', name, args: operands.map((operand) => operand.value) };
  if (TESTS.has(name)) return derive(value, operands, { type: 'bool' });
  const levels = levelsOf(name, operands);
  if (!CHOICES.has(name)) {
    const isFloat =
      name === '/' ||
      (name !== 'bin' && operands.some(({ type, integer }) => type === 'number' && integer === false));
    const text = TEXT_FUNCTIONS.has(name) || (name === '+' && operands.some(({ type }) => type === 'text'));
    return derive(
      value,
      operands,
      text
        ? { type: 'text', levels }
        : { type: 'number', integer: name === 'trunc' || (isFloat ? false : undefined) },
    );
  }
  const choices = outcomes(name, operands).filter(({ levels: own }) => own?.length !== 1 || own[0] !== null);
  const types = choices.map(({ type }) => type);
  const { categories, integer } = choices.at(0) ?? {};
  if (types[0] === 'category' && name === 'fill')
    return derive(value, operands, { type: 'category', levels, categories });
  const hasText = levels ? levels.some((level) => typeof level === 'string') : types.includes('text');
  const type = hasText
    ? 'text'
    : !levels && types.includes(undefined)
      ? undefined
      : types.every((own) => own === 'bool')
        ? 'bool'
        : 'number';
  return derive(value, operands, { type, levels, integer });
}

/** A value as one column: a Series as it is, a literal repeated, and anything else in doubt. */
export function asColumn(machine: Machine, value: Value): Column {
  const literal = literalOf(value);
  if (literal !== undefined) return constant(literal);
  if (value instanceof Frame && value.data.columns.length === 1 && !value.data.rest)
    return value.data.columns[0];
  if (value instanceof Frame)
    return derive(machine.opaque('several columns as one'), value.data.columns, {
      doubt: value.data.rest?.reason ?? value.data.columns.find(({ doubt }) => doubt)?.doubt,
    });
  return derive(machine.opaque('a value computed elsewhere'), [], {
    doubt: reasonOf(machine, value, 'the value'),
  });
}

/** As `asColumn`, where a score or a summary of the data may stand in, as in `df.age / total`. */
export function asOperand(machine: Machine, value: Value): Column {
  const column = asColumn(machine, value);
  return value instanceof Unknown && value.inert ? { ...column, doubt: undefined } : column;
}

const BROADCAST_ORDER: Form[] = [
  'frame',
  'array',
  'series',
  'vector',
  'row',
  'cell',
  'statistics',
  'statistic',
  'index',
];

const hasManyColumns = (data: Data) => isTable(data) || data.form === 'statistics';

/** Applies a function cell by cell, broadcasting as pandas and numpy do. */
export function compute(machine: Machine, name: CellFunction, operands: readonly Value[]): Data {
  const frames = operands.flatMap((operand) => (operand instanceof Frame ? [operand.data] : []));
  const shape = frames
    .toSorted((a, b) => BROADCAST_ORDER.indexOf(a.form) - BROADCAST_ORDER.indexOf(b.form))
    .at(0);
  const operandAt = (operand: Value, column: Column, i: number): Column => {
    if (!(operand instanceof Frame) || !hasManyColumns(operand.data)) return asOperand(machine, operand);
    const { columns, form } = operand.data;
    const byPosition = operand.data === shape || form === 'array' || shape?.form === 'array';
    const match = byPosition
      ? columns.at(columns.length === 1 ? 0 : i)
      : columns.find((other) => other.name === column.name);
    // pandas would give gaps, but no script means that: we have more likely lost track of a name.
    return match ?? derive(machine.opaque('arithmetic on tables with different columns'), []);
  };
  const result = (column: Column, i: number): Column => {
    const parts = operands.map((operand) => operandAt(operand, column, i));
    const made = combine(name, parts);
    // In polars a comparison with a gap gives a gap.
    const gapped =
      shape?.polars && /^[=!<>]/.test(name)
        ? combine('where', [combine('isMissing', [parts[0]]), constant(null), made])
        : made;
    return shape && hasManyColumns(shape) ? { ...gapped, name: column.name, maybe: column.maybe } : gapped;
  };
  machine.step(((shape?.columns.length ?? 1) * operands.length) >> 2);
  if (!shape) return { form: 'statistic', columns: [result(constant(null), 0)], rows: ALL_ROWS };
  return transformed(shape, shape.columns.map(result));
}

/** The cell that is `a` where the test holds and `b` elsewhere. */
export function choose(machine: Machine, test: Data, a: Value, b: Value): Data {
  return {
    ...test,
    columns: [combine('where', [test.columns[0], asColumn(machine, a), asColumn(machine, b)])],
  };
}

/** Runs a function of one cell on each column. Whatever it does, its result carries that column. */
export function mapCells(machine: Machine, data: Data, map: (cell: Frame) => Value): Data {
  const mapped = (column: Column): Column => {
    const value = map(machine.frame({ ...data, form: 'cell', columns: [column], rest: undefined }));
    const result =
      value instanceof Either || value instanceof Unknown
        ? derive(machine.opaque('a function'), [])
        : asColumn(machine, value);
    return { ...result, ...derive(result.value, [column, result]), doubt: column.doubt, name: column.name };
  };
  return transformed(data, data.columns.map(mapped));
}

/** One item from each of the lists that splitting a text gave. */
export function partOfSplit(data: Data, at: Value): Data | undefined {
  const split = data.columns.length === 1 ? data.columns[0].split : undefined;
  return split && typeof at === 'number'
    ? transformed(data, [combine('part', [split.whole, constant(split.separator), constant(at)])])
    : undefined;
}

/** A summary of a column. It is the same for every row, so it carries no column. */
export function statistic(column: Column, rows: Term, name: Statistic, at?: number): Column {
  const value: Term = { op: 'statistic', name, at, args: [column.value, rows] };
  const traits = name === 'mode' ? { type: column.type, levels: column.levels } : { type: 'number' as const };
  return { name: column.name, value, from: [], ...traits };
}

/** The columns of those arguments that hold rows. */
export const carriedBy = (call: Call): Column[] =>
  call
    .values()
    .flatMap(oneOrMany)
    .flatMap((value) => {
      if (value instanceof Frame) return hasRows(value.data) ? value.data.columns : [];
      return value instanceof Unknown && value.origin ? [asColumn(call.machine, value)] : [];
    });

/** Every column changed in a way that we cannot replay, each still carrying only its own. */
export function obscure(machine: Machine, data: Data, what: string, others: readonly Column[] = []): Data {
  const value = machine.opaque(what);
  return transformed(
    data,
    data.columns.map((column) => derive(value, [column, ...others], { name: column.name })),
  );
}
