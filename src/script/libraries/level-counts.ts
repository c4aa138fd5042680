import { exactLevels, isSingle, withColumns, type Data } from '../frames/data';
import { columnNames } from '../frames/select';
import type { Call } from '../run/call';
import type { Machine } from '../run/machine';
import { itemsOf, PyObject, type Frame, type Value } from '../run/values';

const IF_GREATER: Record<string, boolean | undefined> = {
  '>': true,
  '>=': true,
  '!=': true,
  '<': false,
  '<=': false,
  '==': false,
};

/** A count of which we know only that it is greater than some number. */
class MoreThan extends PyObject {
  constructor(private readonly bound: number) {
    super();
  }

  override operate(operator: string, left: Value, right: Value, machine: Machine): Value {
    const isSettled = left === this && typeof right === 'number' && right <= this.bound;
    return (isSettled ? IF_GREATER[operator] : undefined) ?? machine.inert('the count');
  }
}

/** How many values a column has, gaps aside, where it is still as in its file. */
function levelCount(machine: Machine, data: Data): Value | undefined {
  const levels = exactLevels(data);
  if (levels) return levels.filter((level) => level !== null).length;
  const [{ value }] = data.columns;
  const header =
    value.op === 'column' && data.rows.op === 'all' && data.source && machine.environment.header(data.source);
  machine.step(header ? header.length >> 6 : 0);
  const bound = header ? header.find(({ name }) => name === value.name)?.moreLevelsThan : undefined;
  return bound === undefined ? undefined : new MoreThan(bound);
}

export function nunique({ data }: Frame, call: Call): Value | undefined {
  const { machine } = call;
  if (isSingle(data)) {
    const withGaps = call.flag('dropna', true) === false ? exactLevels(data)?.length : undefined;
    return withGaps ?? levelCount(machine, data);
  }
  const names =
    data.form === 'frame' && call.values().length === 0 ? itemsOf(columnNames(machine, data)) : undefined;
  const countAt = (at: number) =>
    levelCount(machine, withColumns(data, [data.columns[at]])) ?? machine.inert('nunique()');
  return (
    names &&
    machine.dict(
      names.map((name, at) => [name, countAt(at)]),
      true,
    )
  );
}
