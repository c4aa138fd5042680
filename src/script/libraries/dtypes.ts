import { byPandas, combine, constant, derive, timeAsValue } from '../frames/combine';
import { isTime, transformEach, withColumns, type Column, type Data, type Term } from '../frames/data';
import { asDates } from '../frames/dates';
import { lookUp } from '../frames/encode';
import { narrowed, narrowType } from '../frames/narrow-types';
import type { Machine } from '../run/machine';
import { External, oneOrMany, PyObject, Text, textOf, type Value } from '../run/values';

/** A dtype's name in lower case, however it is written: `"float32"`, `np.float32`, `pl.Float32`. */
export function typeName(value: Value | undefined): string | undefined {
  if (value instanceof Dtype) return value.name();
  return (value instanceof External ? value.name : textOf(value))?.toLowerCase();
}

const TEXT_TYPE = /^(o|object_?|str_?|string|utf8)$/;
const NUMBER_TYPE = /^(u?int|float|double)/;

/** `object` is taken to mean text, as it did before pandas 3 and as scripts intend. */
function hasType({ type, integer }: Column, name: string | undefined): boolean | undefined {
  if (type === undefined || name === undefined) return undefined;
  if (TEXT_TYPE.test(name)) return type === 'text';
  if (name === 'number' || name === 'numeric') return type === 'number';
  if (NUMBER_TYPE.test(name)) {
    if (type !== 'number') return false;
    return integer === undefined || /(8|16|32)$/.test(name) ? undefined : integer === name.includes('int');
  }
  if (name.startsWith('bool')) return type === 'bool';
  if (name.startsWith('categor')) return type === 'category';
  return name.startsWith('date') ? type === 'date' : undefined;
}

export function hasAnyType(column: Column, types: Value): boolean | undefined {
  const names = oneOrMany(types).map(typeName);
  const includes = (pattern: RegExp) => names.some((name) => pattern.test(name ?? ''));
  if (column.type === 'number' && includes(/^int(64|eger)?$/) && includes(/^float(64|ing)?$/)) return true;
  const answers = names.map((name) => hasType(column, name));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

/** `select_dtypes`. A column whose type we cannot tell may or may not be chosen. */
export function selectTypes(
  machine: Machine,
  data: Data,
  include: Value | undefined,
  exclude: Value | undefined,
): Data {
  const columns = data.columns.flatMap((column) => {
    const [wanted, unwanted] = [
      include === undefined || hasAnyType(column, include),
      exclude !== undefined && hasAnyType(column, exclude),
    ];
    if (wanted === false || unwanted) return [];
    const unsure = wanted === undefined || unwanted === undefined;
    return [
      unsure ? { ...column, maybe: `can't tell the type of "${column.name}" on ${machine.place()}` } : column,
    ];
  });
  return withColumns(data, columns);
}

/** Python writes a truth value as `True`, and a whole number among floats as `1.0`. */
function asText(column: Column): Column {
  if (column.type === 'text') return column;
  if (column.type === 'bool')
    return lookUp(
      column,
      [
        [1, 'True'],
        [0, 'False'],
      ],
      constant(null),
    );
  return combine(
    'text',
    column.type === 'number' && column.integer === false ? [column, constant('.0')] : [column],
  );
}

/** Python and numpy spell a gap "nan". So did pandas 2, and pandas 3 leaves it a gap. */
function withGapsSpelt(text: Column, isPandas: boolean): Column {
  if (text.levels && !text.levels.includes(null)) return text;
  const spelt = { ...combine('fill', [text, constant('nan')]), type: 'text' as const };
  return isPandas ? byPandas(spelt, text, 3) : spelt;
}

/** `isPandas` is false for a single cell or a numpy array. */
export function convertColumn(
  machine: Machine,
  column: Column,
  type: string | undefined,
  rows: Term,
  isPandas = true,
): Column {
  if (isTime(column) && !type?.startsWith('datetime64[ns')) return derive(timeAsValue(column), [column]);
  if (type?.startsWith('categor'))
    return column.type === 'category' ? column : { ...column, type: 'category', categoryRows: rows };
  if (type?.startsWith('bool')) return combine('!=', [column, constant(0)]);
  if (type === 'object' || type === 'o')
    return { ...column, type: 'text', categories: undefined, categoryRows: undefined };
  if (TEXT_TYPE.test(type ?? '')) {
    const keepsGaps = column.integer === true || column.type === 'bool' || /^(string|utf8)$/.test(type!);
    return keepsGaps ? asText(column) : withGapsSpelt(asText(column), isPandas);
  }
  if (type?.startsWith('datetime64[ns')) return asDates(machine, column);
  if (!NUMBER_TYPE.test(type ?? '')) return derive(machine.opaque('a change of type'), [column]);
  const integer = type!.includes('int');
  return narrowed({ ...combine(integer ? 'trunc' : 'number', [column]), integer }, narrowType(type!));
}

export const convert = (machine: Machine, data: Data, type: string | undefined): Data =>
  transformEach(data, (column) =>
    convertColumn(machine, column, type, data.rows, data.form === 'frame' || data.form === 'series'),
  );

export class Dtype extends PyObject {
  constructor(readonly column: Column) {
    super();
  }

  name(): string | undefined {
    const { type, integer } = this.column;
    if (type !== 'number') return type === 'text' ? 'object' : type;
    return integer === undefined ? undefined : integer ? 'int64' : 'float64';
  }

  override attribute(name: string): Value | undefined {
    if (name === 'name') return this;
    return name === 'kind' && this.column.type === 'text' ? new Text('O') : undefined;
  }

  override operate(operator: string, left: Value, right: Value): Value | undefined {
    const same = hasType(this.column, typeName(left === this ? right : left));
    return same === undefined || !['==', '!='].includes(operator) ? undefined : same === (operator === '==');
  }
}
