import type { CellFunction, ListOperation } from '../../core/prepare/recipe';
import { readsOutputs } from '../decisions/cutoffs';
import { constant } from '../frames/combine';
import { scalarTerm } from '../frames/compute';
import { ALL_ROWS, type Term } from '../frames/data';
import { isWhole } from '../frames/select';
import { entry, words, type Call } from '../run/call';
import type { Machine } from '../run/machine';
import {
  allKnown,
  entriesOf,
  Frame,
  itemsOf,
  keyPair,
  List,
  PyObject,
  Slice,
  Text,
  textOf,
  type Value,
} from '../run/values';

// The arrays by which a script tunes a cut-off: thresholds to try, and how well each does.

const OPERATORS = words('+ - * / ** == != < <= > >=');
/** On truths, these are "and" and "or". */
const LOGIC: Record<string, CellFunction> = { '&': 'min', '|': 'max' };
const BEST: Record<string, number> = { argmax: 1, argmin: -1, idxmax: 1, idxmin: -1, max: 1, min: -1 };

const term = (operation: ListOperation, ...args: Term[]): Term => ({ ...operation, args });
const itemsAt = (from: Term, places: Term) => term({ op: 'items' }, from, places);

export const scalar = (machine: Machine, value: Term): Frame =>
  machine.frame({
    form: 'statistic',
    rows: ALL_ROWS,
    columns: [{ name: '', value, from: [], type: 'number' }],
  });

/** An array, or a list whose items are all single numbers. */
export function asNumbers(value: Value | undefined): Numbers | undefined {
  if (value instanceof Numbers) return value;
  const terms = value instanceof List ? allKnown(itemsOf(value)?.map(scalarTerm)) : undefined;
  return terms?.length ? new Numbers(term({ op: 'list' }, ...terms)) : undefined;
}

/** The same, where it holds something measured on a model's outputs. */
export function tuningNumbers(value: Value | undefined): Numbers | undefined {
  const isWorthLooking = value instanceof Numbers || itemsOf(value)?.some((item) => item instanceof Frame);
  const numbers = isWorthLooking ? asNumbers(value) : undefined;
  return numbers && (value instanceof Numbers || readsOutputs(numbers.term)) ? numbers : undefined;
}

/** The places that a key picks, and whether it picks just one. */
function placesOf(key: Value, of: Term): { places: Term; isOne: boolean } | undefined {
  const one = scalarTerm(key);
  if (one) return { places: one, isOne: true };
  const many = asNumbers(itemsOf(key)?.[0] instanceof Numbers ? itemsOf(key)![0] : key);
  if (many) return { places: many.isMask ? term({ op: 'places' }, many.term) : many.term, isOne: false };
  if (!(key instanceof Slice) || key.step !== null) return undefined;
  const [start, stop] = [key.start, key.stop].map((bound) => bound ?? undefined);
  const isFixed = (bound: Value | undefined): bound is number | undefined =>
    bound === undefined || typeof bound === 'number';
  return isFixed(start) && isFixed(stop)
    ? { places: term({ op: 'range', start, stop }, term({ op: 'places', all: true }, of)), isOne: false }
    : undefined;
}

export class Numbers extends PyObject {
  constructor(
    readonly term: Term,
    readonly isMask = false,
    /** For a column of a table: each number's label in the index. */
    private readonly labels?: Term,
  ) {
    super();
  }

  mapped(name: CellFunction, ...others: Term[]): Numbers {
    return new Numbers({ op: 'call', name, args: [this.term, ...others] }, false, this.labels);
  }

  override operate(operator: string, left: Value, right: Value): Value | undefined {
    const name = OPERATORS.has(operator) ? (operator as CellFunction) : entry(LOGIC, operator);
    const args = allKnown([left, right].map((side) => asNumbers(side)?.term ?? scalarTerm(side)));
    return name && args && new Numbers({ op: 'call', name, args }, /[=<>&|]/.test(operator), this.labels);
  }

  override item(key: Value, machine: Machine): Value | undefined {
    const { places, isOne } = placesOf(key, this.term) ?? {};
    return (
      places &&
      (isOne
        ? scalar(machine, itemsAt(this.term, places))
        : new Numbers(itemsAt(this.term, places), this.isMask))
    );
  }

  override attribute(name: string): Value | undefined {
    return name === 'values' || name === 'iloc' ? this : undefined;
  }

  /** Also serves for numpy's function of the same name. */
  override method(name: string, { machine }: Call): Value | undefined {
    if (/^(tolist|to_numpy|copy|array|asarray)$/.test(name)) return this;
    if (name === 'abs' || name === 'sqrt') return this.mapped(name);
    if (name === 'nan_to_num') return this.mapped('fill', constant(0).value);
    const places = new Numbers(term({ op: 'places' }, this.term));
    if (name === 'flatnonzero') return places;
    if (name === 'where' || name === 'nonzero') return machine.tuple([places]);
    const sign = entry(BEST, name.replace(/^nan/, ''));
    if (sign === undefined) return undefined;
    const best = term(
      { op: 'best', sign, skipsGaps: name.startsWith('nan') || this.labels !== undefined },
      this.term,
    );
    const from = name.startsWith('idx') ? this.labels : name.includes('arg') ? undefined : this.term;
    return scalar(machine, from ? itemsAt(from, best) : best);
  }
}

/** A table with a row for each threshold that was tried. */
export class Trials extends PyObject {
  constructor(
    private readonly columns: ReadonlyMap<string, Term>,
    /** Its rows as places in `columns`, which are also their labels. */
    private readonly rows: Term = term({ op: 'places', all: true }, [...columns.values()][0]),
    /** Set behind `loc` and `iloc`. */
    private readonly by?: 'label' | 'position',
  ) {
    super();
  }

  /** From a list of dictionaries or a dictionary of arrays, where something in it is measured on a model's outputs. */
  static of(machine: Machine, content: Value): Trials | undefined {
    const records = content instanceof List ? allKnown(itemsOf(content)?.map(entriesOf)) : undefined;
    const entries =
      entriesOf(content) ??
      records
        ?.at(0)
        ?.map(
          ([name], at) => [name, machine.list(records.map((record) => record[at]?.[1] ?? null))] as const,
        );
    if (!entries?.some(([, values]) => tuningNumbers(values))) return undefined;
    return new Trials(
      new Map(
        entries.flatMap(([name, values]) =>
          asNumbers(values) ? [[textOf(name) ?? '', asNumbers(values)!.term] as const] : [],
        ),
      ),
    );
  }

  override attribute(name: string, machine: Machine): Value | undefined {
    if (!/^i?(loc|at)$/.test(name)) return this.item(new Text(name), machine);
    return new Trials(this.columns, this.rows, name[0] === 'i' ? 'position' : 'label');
  }

  override item(key: Value, machine: Machine): Value | undefined {
    const [rows, name] = keyPair(key) ?? (key instanceof Text ? [new Slice(null, null, null), key] : [key]);
    const chosen = isWhole(rows) ? undefined : placesOf(rows, this.rows);
    if (!chosen && !isWhole(rows)) return undefined;
    const places = !chosen
      ? this.rows
      : chosen.isOne && this.by === 'label'
        ? chosen.places
        : itemsAt(this.rows, chosen.places);
    const valuesOf = (column: Term) =>
      chosen?.isOne
        ? scalar(machine, itemsAt(column, places))
        : new Numbers(itemsAt(column, places), false, places);
    if (name !== undefined)
      return this.columns.has(textOf(name)!) ? valuesOf(this.columns.get(textOf(name)!)!) : undefined;
    return chosen?.isOne
      ? machine.dict([...this.columns].map(([own, column]) => [new Text(own), valuesOf(column)]))
      : new Trials(this.columns, places);
  }

  override method(name: string, call: Call): Value | undefined {
    if (name === 'copy') return this;
    const key = this.columns.get(call.text(0, 'by') ?? '');
    const isAscending = call.flag('ascending', true);
    if (name !== 'sort_values' || !key || isAscending === undefined || !call.only('by', 'ascending'))
      return undefined;
    const order = term({ op: 'order', sign: isAscending ? 1 : -1 }, itemsAt(key, this.rows));
    return new Trials(this.columns, itemsAt(this.rows, order));
  }
}
