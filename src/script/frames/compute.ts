import type { CellFunction } from '../../core/prepare/recipe';
import { noteComparison } from '../decisions/cutoffs';
import type { Call } from '../run/call';
import type { Machine } from '../run/machine';
import {
  Either,
  Frame,
  literalOf,
  oneOrMany,
  reasonOf,
  Text,
  Unknown,
  type Dict,
  type Value,
} from '../run/values';
import { alignedWith } from './align';
import { combine, constant, derive } from './combine';
import {
  ALL_ROWS,
  commonIndex,
  hasRows,
  isLabelled,
  isTable,
  transformEach,
  transformed,
  type Column,
  type Data,
  type Form,
  type Term,
} from './data';
import { combineArrays } from './narrow-types';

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
  const unseen = value instanceof Unknown && !value.inert ? value : undefined;
  return derive(
    unseen?.cause ?? machine.opaque('a value computed elsewhere'),
    unseen?.origin?.columns ?? [],
    {
      doubt: reasonOf(machine, value, 'the value'),
      maybe: undefined,
      scorer: undefined,
      decision: undefined,
    },
  );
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
export function compute(machine: Machine, name: CellFunction, given: readonly Value[]): Data {
  const frames = given.flatMap((operand) => (operand instanceof Frame ? [operand.data] : []));
  const shape = frames
    .toSorted((a, b) => BROADCAST_ORDER.indexOf(a.form) - BROADCAST_ORDER.indexOf(b.form))
    .at(0);
  const operands = shape ? given.map((operand) => alignedWith(machine, shape, operand)) : given;
  const isPython = !shape || shape.polars || shape.form === 'cell' || shape.form === 'row';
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
    const made = noteComparison(
      machine,
      name,
      parts,
      operands,
      (isPython ? combine : combineArrays)(name, parts),
    );
    // In polars a comparison with a gap gives a gap.
    const gapped =
      shape?.polars && /^[=!<>]/.test(name)
        ? combine('where', [combine('isMissing', [parts[0]]), constant(null), made])
        : made;
    return shape && hasManyColumns(shape) ? { ...gapped, name: column.name, maybe: column.maybe } : gapped;
  };
  machine.step(((shape?.columns.length ?? 1) * operands.length) >> 2);
  if (!shape) return { form: 'statistic', columns: [result(constant(null), 0)], rows: ALL_ROWS };
  const data = transformEach(shape, result);
  return frames.length > 1 && isLabelled(shape) ? { ...data, indexId: commonIndex(frames) } : data;
}

export const computed = (machine: Machine, name: CellFunction, operands: readonly Value[]): Frame =>
  machine.frame(compute(machine, name, operands));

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
  return transformEach(data, mapped);
}

/** One item from each of the lists that splitting a text gave. */
export function partOfSplit(data: Data, at: Value): Data | undefined {
  const split = data.columns.length === 1 ? data.columns[0].split : undefined;
  return split && typeof at === 'number'
    ? transformed(data, [combine('part', [split.whole, constant(split.separator), constant(at)])])
    : undefined;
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
  return transformEach(data, (column) => derive(value, [column, ...others], { name: column.name }));
}

/** A column after a way of filling gaps that is not replayed. */
export const gapsFilled = (machine: Machine, { value }: Column, what: string): Term => ({
  op: 'opaque',
  what,
  place: machine.place(),
  fillsGaps: true,
  args: [value],
});

/** One statistic for each column, such as `df.mean()`, as a dictionary. */
export const statisticsByName = (machine: Machine, data: Data): Dict | undefined =>
  data.form === 'statistics' && !data.rest
    ? machine.dict(
        data.columns.map((column) => [
          new Text(column.name, undefined, column.maybe),
          machine.frame({ ...data, form: 'statistic', columns: [column] }),
        ]),
      )
    : undefined;

export function scalarTerm(value: Value | undefined): Term | undefined {
  if (typeof value === 'number') return constant(value).value;
  return value instanceof Frame && value.data.form === 'statistic' ? value.data.columns[0].value : undefined;
}
