import type { Literal } from '../../core/prepare/recipe';
import { isMissingMark } from '../../core/table/cells';
import { combine, constant, derive } from '../frames/combine';
import { asColumn, asOperand, carriedBy, mapCells, obscure, statisticsByName } from '../frames/compute';
import {
  isSingle,
  isTable,
  mapColumns,
  singleColumn,
  transformEach,
  type Column,
  type Data,
} from '../frames/data';
import { lookUp } from '../frames/encode';
import { findColumn } from '../frames/select';
import type { Call } from '../run/call';
import type { Machine } from '../run/machine';
import { callValue } from '../run/members';
import {
  textOf,
  allKnown,
  Dict,
  entriesOf,
  Frame,
  itemsOf,
  literalOf,
  oneOrMany,
  PyObject,
  type Value,
} from '../run/values';
import { literalPairs } from './collections';
import { Distinct, LearntMap } from './learnt-maps';

/** For `fillna({"age": 0})` and its like: a change to each column that the dictionary names. */
export function perColumn(
  machine: Machine,
  data: Data,
  byName: Value,
  change: (column: Column, value: Value) => Column,
): Data | undefined {
  const entries = entriesOf((byName instanceof Frame && statisticsByName(machine, byName.data)) || byName);
  if (!entries || isSingle(data)) return undefined;
  const changes = new Map(entries.map(([name, value]) => [findColumn(machine, data, name)?.name, value]));
  return mapColumns(data, (column) =>
    changes.has(column.name) ? change(column, changes.get(column.name)!) : column,
  );
}

function replacementPairs(old: Value, fresh: Value | undefined): (readonly [Literal, Literal])[] | undefined {
  if (old instanceof Dict) return literalPairs(old);
  const olds = allKnown(oneOrMany(old).map(literalOf));
  return allKnown(
    olds?.map((level, i) => {
      const replacement = literalOf(itemsOf(fresh) ? itemsOf(fresh)![i] : fresh);
      return replacement === undefined ? undefined : ([level, replacement] as const);
    }),
  );
}

const BLANK = String.raw`^\s*$`;

export function replace({ data }: Frame, call: Call): Value {
  const { machine } = call;
  const old = call.get(0, 'to_replace', 'old') ?? null;
  const fresh = call.keywords.has('value')
    ? call.keywords.get('value')
    : (call.keywords.get('new') ?? call.args[1]);
  const replaced = (column: Column, from: Value, to = fresh): Column => {
    const learnt = from instanceof Distinct ? from.zipped(to)?.toMap() : to === undefined && from;
    if (learnt instanceof LearntMap && call.name === 'replace')
      return { ...combine('fill', [learnt.applyTo(column), column]), type: learnt.applyTo(column).type };
    if (
      call.flag('regex') === true &&
      textOf(from) === BLANK &&
      to !== undefined &&
      literalOf(to) !== undefined
    ) {
      const isBlank = combine('==', [combine('strip', [column]), constant('')]);
      return column.type === 'number'
        ? column
        : { ...combine('where', [isBlank, asOperand(machine, to), column]), type: column.type };
    }
    const pairs = call.flag('regex') === false ? replacementPairs(from, to) : undefined;
    const otherwise =
      call.name === 'replace_strict' ? asOperand(machine, call.option('default') ?? null) : column;
    // Texts are not among numbers, unless our header saw too few rows to meet a mark for a gap.
    if (
      column.type === 'number' &&
      otherwise === column &&
      pairs?.every(([level]) => typeof level === 'string' && !isMissingMark(level))
    )
      return column;
    if (pairs) return { ...lookUp(column, pairs, otherwise), name: column.name };
    // `replace(0, df.age.median())`
    if (literalOf(from) === undefined || !(to instanceof Frame))
      return derive(machine.opaque('replace()'), [column]);
    return combine('lookup', [column, column, asOperand(machine, from), asOperand(machine, to)]);
  };
  const nested =
    entriesOf(old)?.some(([, value]) => value instanceof Dict) === true ||
    (old instanceof Dict && fresh !== undefined);
  return machine.frame(
    (nested && perColumn(machine, data, old, replaced)) ||
      transformEach(data, (column) => replaced(column, old)),
  );
}

export function map(frame: Frame, call: Call): Value {
  const { machine } = call;
  const { data } = frame;
  const mapper = call.get(0, 'arg', 'func', 'function') ?? null;
  const pairs = literalPairs(mapper);
  if (pairs) return machine.frame(transformEach(data, (column) => lookUp(column, pairs, constant(null))));
  if (mapper instanceof LearntMap && !call.option('na_action'))
    return machine.frame(transformEach(data, (column) => mapper.applyTo(column)));
  if (!(mapper instanceof PyObject) || call.option('na_action'))
    return machine.frame(obscure(machine, data, `${call.name}()`, carriedBy(call)));
  return machine.frame(mapCells(machine, data, (cell) => applyTo(mapper, cell, call)));
}

const OWN_KEYWORDS = ['func', 'arg', 'axis', 'args', 'return_dtype'];

function applyTo(mapper: Value, value: Value, call: Call): Value {
  const keywords = new Map([...call.keywords].filter(([name]) => !OWN_KEYWORDS.includes(name)));
  return callValue(mapper, call.with([value, ...(itemsOf(call.option('args')) ?? [])], keywords));
}

export function apply(frame: Frame, call: Call): Value {
  const { machine } = call;
  const { data } = frame;
  if (!isTable(data)) return map(frame, call);
  const mapper = call.get(0, 'func') ?? null;
  if (call.acrossColumns(1)) {
    const result = applyTo(mapper, machine.frame({ ...data, form: 'row' }), call);
    if (result instanceof Frame && result.data.form === 'row')
      return machine.frame({ ...result.data, form: 'frame' });
    return machine.frame(singleColumn(data, asColumn(machine, result)));
  }
  const results = data.columns.map((column) =>
    applyTo(mapper, machine.frame(singleColumn(data, column)), call),
  );
  if (!results.every((result) => result instanceof Frame && isSingle(result.data)))
    return machine.unknown('apply()', data);
  return machine.frame(
    transformEach(data, ({ name, maybe }, i) => ({ ...asColumn(machine, results[i]), name, maybe })),
  );
}
