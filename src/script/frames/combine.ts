// Columns made from columns, with what can be told of their types and levels.
import { CELL_FUNCTIONS } from '../../core/prepare/cell-functions';
import type { CellFunction, Literal, Statistic } from '../../core/prepare/recipe';
import { noteUse } from '../decisions/uses';
import { words } from '../run/call';
import { isTime, rawColumns, type Column, type Term } from './data';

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
    scorer: parts.find(({ scorer }) => scorer)?.scorer,
    decision: parts.find(({ decision }) => decision)?.decision,
    ...traits,
  };
}

/** For a use of a date or duration that is not replayed. */
export function timeAsValue({ value }: Column): Term {
  let read = value;
  while (!('place' in read) && read.args.length > 0) read = read.args[0];
  return {
    op: 'opaque',
    what: 'this use of the dates read',
    place: 'place' in read ? read.place : '',
    args: [],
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

/** Dates are held as seconds, so only what means the same for those is replayed. */
function combineTimes(name: CellFunction, operands: readonly Column[]): Column {
  // Beside a date a text is one too: a written one, or a column that polars or a Parquet file holds as dates.
  const hasDate = operands.some(({ type }) => type === 'date');
  const alike = operands.map((column) =>
    hasDate && column.type === 'text' && (column.value.op === 'constant' || column.value.op === 'column')
      ? {
          ...column,
          type: 'date' as const,
          value: { op: 'date' as const, order: 'month-first' as const, place: '', args: [column.value] },
        }
      : column,
  );
  const [first] = alike;
  if (first.type === 'date' && alike[1]?.type === 'duration' && (name === '+' || name === '-')) {
    const { months, value } = alike[1];
    const shift: Term =
      months === undefined
        ? { op: 'call', name, args: [first.value, value] }
        : {
            op: 'call',
            name: 'addMonths',
            args: [first.value, constant(name === '+' ? months : -months).value],
          };
    return derive(shift, operands, { type: 'date' });
  }
  const type = TESTS.has(name)
    ? 'bool'
    : name === '-'
      ? 'duration'
      : name === 'fill'
        ? first.type
        : undefined;
  return type && alike.every((column) => column.type === first.type)
    ? derive({ op: 'call', name, args: alike.map(({ value }) => value) }, operands, { type })
    : derive(timeAsValue(operands.find(isTime)!), operands);
}

/** Python takes a gap for true. */
const asTruth = (test: Column): Column =>
  test.type === 'number' || test.value.op === 'byPandas' ? combine('!=', [test, constant(0)]) : test;

export function combine(name: CellFunction, given: readonly Column[]): Column {
  const operands = name === 'where' || name === 'not' ? given.with(0, asTruth(given[0])) : given;
  if (operands.some(isTime)) return combineTimes(name, operands);
  if (name === 'where' || name === 'trunc') noteUse(operands[0], 'applied');
  const value: Term = { op: 'call', name, args: operands.map((operand) => operand.value) };
  if (TESTS.has(name)) return derive(value, operands, { type: 'bool', scorer: undefined });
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

/** A value on which pandas 2 and 3 differ. */
export function byPandas(two: Column, three: Column, usual: 2 | 3): Column {
  const value: Term = { op: 'byPandas', usual, args: [two.value, three.value] };
  const levels = JSON.stringify(two.levels) === JSON.stringify(three.levels) ? two.levels : undefined;
  return { ...(usual === 2 ? two : three), value, levels };
}

/** A summary of a column. It is the same for every row, so it carries no column. */
export function statistic(column: Column, rows: Term, name: Statistic, at?: number): Column {
  const value: Term = { op: 'statistic', name, at, args: [column.value, rows] };
  const traits =
    name === 'mode' || (isTime(column) && name !== 'size')
      ? { type: column.type, levels: column.levels }
      : { type: 'number' as const };
  return {
    name: column.name,
    value,
    from: [],
    ...traits,
    ...(column.narrow === 'float32' && { narrow: column.narrow }),
  };
}

/** As numpy and scipy measure it: one gap makes a gap of the result. */
export const unlessGaps = (measured: Column, column: Column, rows: Term): Column =>
  combine('where', [statistic(combine('isMissing', [column]), rows, 'sum'), constant(null), measured]);

export const isPresent = (column: Column): Column => combine('not', [combine('isMissing', [column])]);
