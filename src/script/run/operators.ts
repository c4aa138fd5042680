import { CELL_FUNCTIONS } from '../../core/prepare/cell-functions';
import type { CellFunction } from '../../core/prepare/recipe';
import { derive } from '../frames/combine';
import { computed } from '../frames/compute';
import { hasRows, searched, WILDCARD } from '../frames/data';
import { asData } from './assumed';
import { words } from './call';
import { LONGEST_LIST, type Machine } from './machine';
import { getAttribute } from './members';
import { joinPaths } from './paths';
import { vagueResult } from './unknown';
import {
  allKnown,
  pathPartOf,
  Dict,
  Either,
  entriesOf,
  External,
  Frame,
  itemsOf,
  keyOf,
  List,
  literalOf,
  maybeOf,
  oneOrMany,
  PyObject,
  reasonOf,
  Text,
  truthOf,
  Unknown,
  type Value,
} from './values';

const ARITHMETIC = words('+ - * / // % **');
const COMPARISONS = words('== != < <= > >=');
const LOGIC: Record<string, CellFunction> = { '&': 'and', '|': 'or' };

/** `str(value)`, where we know it. */
export function formatValue(value: Value): string | undefined {
  if (value instanceof Text) return value.value;
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'number' ? String(value) : value === null ? 'None' : undefined;
}

function equal(machine: Machine, a: Value, b: Value): boolean | undefined {
  if (a instanceof Text && b instanceof Text) {
    // A text with no place in the script may be a column's name, which we read without its padding.
    if (!a.span || !b.span ? a.value.trim() === b.value.trim() : a.value === b.value) return true;
    const hides = (name: string, other: string) =>
      name.endsWith(WILDCARD) && other.startsWith(name.slice(0, -1));
    if (hides(a.value, b.value) || hides(b.value, a.value)) return undefined;
  }
  if (literalOf(a) !== undefined && literalOf(b) !== undefined) return literalOf(a) === literalOf(b);
  const custom = a instanceof PyObject ? a.operate?.('==', a, b, machine) : undefined;
  return typeof custom === 'boolean' ? custom : undefined;
}

function contains(machine: Machine, container: Value, item: Value): Value | undefined {
  if (item instanceof Frame) {
    const options = itemsOf(container);
    return options && computed(machine, 'in', [item, ...options]);
  }
  if (container instanceof Frame) {
    if (container.data.form === 'cell') return computed(machine, 'contains', [container, item]);
    if (container.data.form !== 'frame') return undefined;
    return contains(machine, getAttribute(machine, container, new Text('columns')), item);
  }
  if (container instanceof Text)
    return item instanceof Text ? searched(container.value, container.value.includes(item.value)) : undefined;
  const options = itemsOf(container);
  machine.step((options?.length ?? 0) >> 4);
  const matches = options?.map(
    (option) => equal(machine, item, option) && (maybeOf(option) ? undefined : true),
  );
  return matches?.includes(true) || (allKnown(matches) && false);
}

function operateOnLists(machine: Machine, operator: string, left: List, right: Value): Value | undefined {
  const [a, b] = [itemsOf(left), itemsOf(right)];
  if (!a || (!b && operator === '+'))
    return machine.list(new Unknown(reasonOf(machine, a ? right : left, 'the list')));
  if (left.flavor === 'index' && (!b || operator in LOGIC)) {
    return machine.index(a.map((item, i) => operate(machine, operator, item, b ? (b[i] ?? null) : right)));
  }
  if (operator === '*' && Number.isInteger(right) && Math.max(a.length, 1) * Number(right) <= LONGEST_LIST) {
    return machine.list(Array.from({ length: Number(right) }, () => a).flat());
  }
  if (!b) return undefined;
  if (operator === '+') return machine.list([...a, ...b], left.flavor);
  if (operator === '<=' && left.flavor === 'set') return isSubset(a, b);
  return operator === '-' || operator in LOGIC
    ? machine.list(setOperation(operator, a, b), 'set')
    : undefined;
}

export function isSubset(a: readonly Value[], b: readonly Value[]): boolean | undefined {
  const isSure = [...a, ...b].every((item) => literalOf(item) !== undefined && !maybeOf(item));
  const isWide = b.some((item) => item instanceof Text && item.value.endsWith(WILDCARD));
  return isSure && !isWide ? setOperation('-', a, b).length === 0 : undefined;
}

/** Difference, intersection or union, in order of first appearance. */
export function setOperation(operator: string, a: readonly Value[], b: readonly Value[]): Value[] {
  const idOf = (item: Value) => (item instanceof Text ? item.value.trim() : item);
  const inB = new Map(b.map((item) => [idOf(item), item]));
  if (operator === '|') return [...new Map([...a, ...b].map((item) => [idOf(item), item])).values()];
  return a.flatMap((item) => {
    const doubt = maybeOf(inB.get(idOf(item)) ?? null);
    if (doubt && item instanceof Text) return [new Text(item.value, item.span, doubt)];
    return inB.has(idOf(item)) === (operator === '&') ? [item] : [];
  });
}

function knownResult(machine: Machine, operator: string, left: Value, right: Value): Value | undefined {
  if (operator === 'in')
    return right instanceof PyObject && right.operate
      ? right.operate(operator, left, right, machine)
      : contains(machine, right, left);
  if (operator === 'is') {
    if (literalOf(left) !== undefined && literalOf(right) !== undefined) return keyOf(left) === keyOf(right);
    const vague = left instanceof Unknown || left instanceof Either || left instanceof External;
    return right !== null || vague || (left instanceof Frame && left.data.form === 'cell')
      ? undefined
      : false;
  }
  const custom = [left, right].find((side) => side instanceof PyObject && side.operate !== undefined) as
    PyObject | undefined;
  if (custom) return custom.operate!(operator, left, right, machine);
  const name =
    ARITHMETIC.has(operator) || COMPARISONS.has(operator) ? (operator as CellFunction) : LOGIC[operator];
  if (left instanceof Frame || right instanceof Frame) {
    const formats =
      operator === '%' && left instanceof Text && right instanceof Frame && !hasRows(right.data);
    return name && !formats ? computed(machine, name, [left, right]) : undefined;
  }
  if (left instanceof List) return operateOnLists(machine, operator, left, right);
  if (left instanceof Dict && left.series) {
    return machine.dict(
      entriesOf(left)?.map(([key, item]) => [key, operate(machine, operator, item, right)]) ??
        machine.unknown('the comparison'),
      true,
    );
  }
  if (operator === '==' || operator === '!=') {
    const same = equal(machine, left, right);
    return same === undefined ? undefined : same === (operator === '==');
  }
  if (left instanceof Text) {
    if (operator === '%') {
      const fields = allKnown(oneOrMany(right).map(formatValue));
      return fields && !/%[^sd]/.test(left.value)
        ? machine.text(left.value.replace(/%[sd]/g, () => fields.shift() ?? ''))
        : undefined;
    }
    const part = operator === '/' ? pathPartOf(right) : undefined;
    if (part !== undefined) return machine.text(joinPaths([left.value, part]));
    return operator === '+' && right instanceof Text ? machine.text(left.value + right.value) : undefined;
  }
  if (!name || typeof left === 'object' || typeof right === 'object') return undefined;
  const result = CELL_FUNCTIONS[name](Number(left), Number(right));
  return ARITHMETIC.has(operator) ? Number(result) : Boolean(result);
}

/** What unseen code made of a model's scores alone is still a score, if one that we cannot work out. */
function scoresOr(machine: Machine, value: Value): Value {
  const origin = value instanceof Unknown && !value.inert ? value.origin : undefined;
  if (!origin?.columns.length || !origin.columns.every(({ scorer }) => scorer)) return asData(machine, value);
  const column = derive(machine.opaque('code that we cannot see'), origin.columns, {
    doubt: (value as Unknown).reason,
  });
  return machine.frame({ ...origin, form: 'vector', columns: [column] });
}

export function operate(machine: Machine, operator: string, left: Value, right: Value): Value {
  if (operator === 'not in' || operator === 'is not') {
    return operateUnary(machine, 'not', operate(machine, operator === 'not in' ? 'in' : 'is', left, right));
  }
  const [a, b] = [left, right].map((side) => (operator === 'is' ? side : scoresOr(machine, side)));
  const result = knownResult(machine, operator, a, b);
  return result === undefined ? vagueResult(machine, `"${operator}"`, [left, right]) : result;
}

export function operateUnary(machine: Machine, operator: string, value: Value): Value {
  if (operator === '+') return value;
  if (operator === '-') return operate(machine, '*', value, -1);
  if (value instanceof Frame) return computed(machine, 'not', [value]);
  if (operator === '~') return operate(machine, '==', value, false);
  const truth = truthOf(value);
  return truth === undefined ? vagueResult(machine, '"not"', [value]) : !truth;
}
