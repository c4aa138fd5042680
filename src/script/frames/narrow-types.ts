import type { CellFunction } from '../../core/prepare/recipe';
import { words } from '../run/call';
import { combine, constant } from './combine';
import type { Column } from './data';

// numpy computes in the type of its arrays: float32 rounds, small integers wrap round, and truths add up to a truth.

const KEEPS_INTEGERS = words('+ - * // % ** abs min max fill');
const KEEPS_FLOATS = words(
  '+ - * / // % ** abs min max fill round floor ceil sqrt log log1p log2 log10 exp expm1',
);

export const narrowType = (type: string): Column['narrow'] =>
  /^(float32|u?int(8|16))$/.test(type) ? (type as Column['narrow']) : undefined;

export function narrowed(column: Column, narrow: Column['narrow']): Column {
  if (narrow === undefined) return column;
  const bits = Number(/\d+/.exec(narrow)![0]);
  const held =
    narrow === 'float32'
      ? combine('float32', [column])
      : combine('wrap', [
          column,
          constant(2 ** bits),
          constant(narrow.startsWith('u') ? 0 : -(2 ** (bits - 1))),
        ]);
  return { ...held, narrow, integer: narrow !== 'float32' };
}

/** A function of whole arrays. A number that is written in the script takes their type. */
export function combineArrays(name: CellFunction, operands: readonly Column[]): Column {
  if (name === '+' && operands.every(({ type }) => type === 'bool')) return combine('or', operands);
  const isWritten = ({ value }: Column) => value.op === 'constant';
  const [narrow, other] = new Set(
    operands.filter((each) => !isWritten(each) && each.type !== 'bool').map((each) => each.narrow ?? 'wide'),
  );
  if (narrow === undefined || narrow === 'wide' || other) return combine(name, operands);
  if (narrow !== 'float32') {
    const isWhole = KEEPS_INTEGERS.has(name) && operands.every((each) => !isWritten(each) || each.integer);
    return narrowed(combine(name, operands), isWhole ? narrow : undefined);
  }
  const rounded = operands.map((each) =>
    isWritten(each) && each.integer === false && each.type === 'number' ? narrowed(each, narrow) : each,
  );
  return narrowed(combine(name, rounded), KEEPS_FLOATS.has(name) ? narrow : undefined);
}
