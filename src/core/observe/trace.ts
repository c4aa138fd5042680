// Finds the raw column that each of a model's inputs was made from, and how, from the values alone.
import { categoryResolver } from '../model/bind/cells';
import { distinctIn } from '../stats/distinct';
import { pick, rowsWhere } from '../stats/indices';
import { cellNumber, isMissing } from '../table/cells';
import { cellAt, columnLength, takeColumnRows, type Cell, type Column, type Table } from '../table/table';
import { dependenceOf, effectOf, ENOUGH_BITS, passesThrough, ranksOf, type Pairs } from './dependence';

/** Each distinct raw cell, ascending with the missing one first, and what it became. */
export interface Recoding {
  readonly from: Column;
  readonly to: Column;
}

export interface Trace {
  readonly column: string;
  /** Absent where the value passes through. */
  readonly recoding?: Recoding;
}

/** With this many rows to each of its values, a column cannot determine another just by being different everywhere. */
const ROWS_PER_VALUE = 5;
const MOST_STEPS = 20;

/** Undefined where those who lack the raw value were given different ones. */
function traceTo(column: Column, cause: Column, pairs: Pairs): Trace | undefined {
  if (passesThrough(column, cause, pairs)) return { column: cause.name };
  const [{ at, people }, causes, values] = [pairs, ranksOf(cause), ranksOf(column).ranks];
  const pairOf = new Int32Array(causes.count + 1).fill(-1);
  for (let i = 0; i < people.length; i++) {
    const slot = causes.ranks[people[i]] + 1;
    if (pairOf[slot] < 0) pairOf[slot] = i;
    else if (values[at[pairOf[slot]]] !== values[at[i]]) return undefined;
  }
  const firsts = pick(
    pairOf,
    rowsWhere(pairOf.length, (slot) => pairOf[slot] >= 0),
  );
  const [from, to] = [takeColumnRows(cause, pick(people, firsts)), takeColumnRows(column, pick(at, firsts))];
  return { column: cause.name, recoding: { from, to } };
}

/** `neighbour` is the raw column of the input beside this one, which a rare category's dummy has little else to go by. */
export function traceColumn(
  column: Column,
  pairs: Pairs,
  people: Table,
  neighbour?: string,
): Trace | undefined {
  const effect = effectOf(column, pairs.at);
  const isDummy = ranksOf(column).count <= 2;
  const causes = people.columns.flatMap((cause) => {
    const dependence = dependenceOf(effect, cause, pairs.people);
    if (!dependence) return [];
    const { count } = ranksOf(cause);
    const isNamed = column.name.includes(cause.name);
    const isBeside = isDummy && cause.name === neighbour;
    const isLikely = (isNamed || isBeside) && count * ROWS_PER_VALUE <= pairs.at.length;
    const isKept = column.name === cause.name && (dependence.isMonotone || effect.bits === 0);
    const trace = (dependence.bits >= ENOUGH_BITS || isLikely || isKept) && traceTo(column, cause, pairs);
    if (!trace) return [];
    const merits = [
      isNamed ? cause.name.length : 0,
      +!trace.recoding,
      +isBeside,
      +(dependence.isMonotone && !isDummy),
      -count,
    ];
    return { trace, merits };
  });
  causes.sort((a, b) => b.merits.map((merit, at) => merit - a.merits[at]).find(Boolean) ?? 0);
  return causes.at(0)?.trace;
}

const cellsOf = (column: Column) =>
  Array.from({ length: columnLength(column) }, (_, row) => cellAt(column, row));

/**
 * Exact for values that the run met. Another number is interpolated, which is exact for a scaler, or else falls in the
 * nearest bin. Another category has none of the dummies, and no code.
 */
export function recoder({ from, to }: Recoding): (cell: Cell) => Cell {
  if (from.kind === 'category') {
    const [causes, results] = [cellsOf(from), cellsOf(to)];
    const known = new Map(causes.map((cell, at) => [cell, results[at]]));
    const distinct = [...new Set(results)];
    const resolve = categoryResolver(causes.filter((cell) => !isMissing(cell)));
    const other = distinct.length <= 2 && to.kind === 'numeric' ? Math.min(...(distinct as number[])) : NaN;
    return (cell) => known.get(cell) ?? known.get(resolve(cell)) ?? other;
  }
  const [first, known] = [+isMissing(from.values[0]), distinctIn(from.values)];
  const isStepped =
    to.kind === 'category' || distinctIn(to.values).count < Math.min(MOST_STEPS + 1, known.count);
  return (cell) => {
    const value = cellNumber(cell) ?? NaN;
    if (Number.isNaN(value)) return first ? cellAt(to, 0) : NaN;
    const code = known.codeOf(value);
    if (code >= 0) return cellAt(to, first + code);
    let [low, high] = [first, from.values.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (from.values[middle] < value) low = middle;
      else high = middle;
    }
    const share = (value - from.values[low]) / (from.values[high] - from.values[low]);
    if (isStepped || low >= high) return cellAt(to, share < 0.5 ? low : high);
    const [below, above] = [cellAt(to, low), cellAt(to, high)] as number[];
    return below + share * (above - below);
  };
}
