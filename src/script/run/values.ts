import type { Literal } from '../../core/prepare/recipe';
import { SOME_NUMBER, type Span } from '../analysis';
import type { Column, Data, Term } from '../frames/data';
import type { Call } from './call';
import type { Box } from './heap';
import type { Machine } from './machine';

/** What we know of a Python value. `null` is None. */
export type Value =
  null | boolean | number | Text | List | Dict | Slice | Frame | Either | Unknown | PyObject;

/** A condition that we cannot decide. One computed from the data is kept, so that it can be replayed. */
export interface Fork {
  readonly reason: string;
  readonly test?: Data;
}

export class Text {
  constructor(
    readonly value: string,
    readonly span?: Span,
    /** Why this item may be absent from the list that holds it. */
    readonly maybe?: string,
    /** Set for an item of a set, whose order changes from run to run. */
    readonly unordered = false,
  ) {}
}

export class Unknown {
  constructor(
    readonly reason: string,
    /** An inert value, such as a plot or a score, holds no rows and changes none. */
    readonly inert = false,
    /** The table that it may have been made from. */
    readonly origin?: Data,
    /** The array that it is a row of, which changes with it. */
    readonly view?: Frame,
    /** The step that we could not follow. */
    readonly cause?: Term,
  ) {}
}

export class List {
  constructor(
    readonly box: Box<readonly Value[] | Unknown>,
    /** An `index` is a pandas Index or numpy array, which compares item by item. */
    readonly flavor: 'list' | 'tuple' | 'set' | 'index',
  ) {}
}

export type Entries = ReadonlyMap<unknown, readonly [key: Value, value: Value]>;

export class Dict {
  constructor(
    readonly box: Box<Entries | Unknown>,
    /** A Series indexed by column name, such as `df.dtypes`, compares item by item. */
    readonly series = false,
  ) {}
}

export class Slice {
  constructor(
    readonly start: Value,
    readonly stop: Value,
    readonly step: Value,
  ) {}
}

/** Anything made of the data's columns: a DataFrame, a Series, an array, a mean. */
export class Frame {
  constructor(
    readonly box: Box<Data>,
    /** Where `df["a"].fillna(0, inplace=True)` writes. */
    readonly writeBack?: (column: Column) => void,
    /** The array that it may be a row of, which changes with it. */
    readonly view?: Frame,
  ) {}

  get data(): Data {
    return this.box.value;
  }
}

/** One of several values, depending on a branch that we could not decide. */
export class Either {
  constructor(
    readonly options: readonly Value[],
    readonly reason: string,
  ) {}
}

/** Any other object. Each hook returns undefined for what it does not know. */
export abstract class PyObject {
  /** Set where the script's own code defines it, so that a method which we cannot find may change anything. */
  readonly isUserDefined?: boolean;
  attribute?(name: string, machine: Machine): Value | undefined;
  method?(name: string, call: Call): Value | undefined;
  call?(call: Call): Value | undefined;
  item?(key: Value, machine: Machine): Value | undefined;
  setItem?(key: Value, value: Value, machine: Machine): void;
  operate?(operator: string, left: Value, right: Value, machine: Machine): Value | undefined;
  /** What each turn of a loop over it yields, the number of turns being unknown. */
  element?(machine: Machine): Value;
  /** A dictionary comprehension over it, where `entry` gives the key and value for an item. */
  comprehended?(entry: (item: Value) => readonly Value[]): Value | undefined;
  /** The values that it holds. */
  parts?(): Value[];
}

/** A callable that we supply, such as a method taken from its object. */
export class NativeFunction extends PyObject {
  constructor(override readonly call: (call: Call) => Value) {
    super();
  }
}

/** What a file held. It is as unknown as any other value until it is asked to predict. */
export class Loaded extends Unknown {
  constructor(
    reason: string,
    readonly file: string,
  ) {
    super(reason, true);
  }
}

/** A time as text. It is as unknown as any other value, except as part of a path. */
export class TimeText extends Unknown {
  constructor(reason: string) {
    super(reason, true);
  }
}

export const pathPartOf = (value: Value): string | undefined =>
  value instanceof TimeText ? SOME_NUMBER : textOf(value);

/** A name from a package that we do not read, such as `pandas.read_csv`. */
export class External extends PyObject {
  constructor(readonly path: string) {
    super();
  }

  get name(): string {
    return this.path.slice(this.path.lastIndexOf('.') + 1);
  }
}

export const textOf = (value: Value | undefined): string | undefined =>
  value instanceof Text ? value.value : undefined;

export const keyOf = (value: Value): unknown => (value instanceof Text ? value.value : value);

export function itemsOf(value: Value | undefined): readonly Value[] | undefined {
  if (value instanceof Dict) return entriesOf(value)?.map(([key, item]) => (value.series ? item : key));
  return value instanceof List && !(value.box.value instanceof Unknown) ? value.box.value : undefined;
}

export function entriesOf(value: Value | undefined): (readonly [Value, Value])[] | undefined {
  return value instanceof Dict && !(value.box.value instanceof Unknown)
    ? [...value.box.value.values()]
    : undefined;
}

export const textKeyed = (entries: Iterable<readonly [string, Value]>) =>
  [...entries].map(([name, value]) => [new Text(name), value] as const);

/** A list's items, or else the value alone, as pandas reads `columns="a"`. */
export const oneOrMany = (value: Value): readonly Value[] => itemsOf(value) ?? [value];

export const maybeOf = (value: Value): string | undefined =>
  value instanceof Text ? value.maybe : undefined;

export function literalOf(value: Value | undefined): Literal | undefined {
  if (value instanceof Text) return value.value;
  if (typeof value === 'boolean' || typeof value === 'number')
    return Number.isNaN(value) ? null : Number(value);
  return value === null ? null : undefined;
}

/** All of the values, or undefined when one of them is. */
export const allKnown = <T>(values: readonly (T | undefined)[] | undefined): T[] | undefined =>
  values?.includes(undefined) ? undefined : (values as T[] | undefined);

export const textsOf = (value: Value | undefined): string[] | undefined =>
  value === undefined ? undefined : allKnown(oneOrMany(value).map(textOf));

/** Python's truth of a value; undefined when we cannot tell. */
export function truthOf(value: Value): boolean | undefined {
  if (value === null || typeof value !== 'object') return Boolean(value);
  if (value instanceof Text) return value.value !== '';
  if (value instanceof PyObject) return value instanceof External ? undefined : true;
  const items = itemsOf(value);
  return items && (items.length === 0 ? false : items.some((item) => !maybeOf(item)) || undefined);
}

/** The value and everything that it holds. */
export function reachable(value: Value, found = new Set<Value>()): Set<Value> {
  if (found.has(value)) return found;
  found.add(value);
  const parts =
    value instanceof Either ? value.options : (entriesOf(value)?.map(([, item]) => item) ?? itemsOf(value));
  for (const part of parts ?? (value instanceof PyObject ? value.parts?.() : undefined) ?? [])
    reachable(part, found);
  return found;
}

export const withOrder = (value: Value, ordered: boolean): Value =>
  value instanceof Text ? new Text(value.value, value.span, value.maybe, !ordered) : value;

/** Everything that the values hold, where a list or dictionary of unknown content counts as that unknown. */
export const partsOf = (values: readonly Value[]) => {
  const found = new Set<Value>();
  for (const value of values) reachable(value, found);
  return [...found].map((part) =>
    (part instanceof List || part instanceof Dict) && part.box.value instanceof Unknown
      ? part.box.value
      : part,
  );
};

/** Why a value is not the table or name that was needed. */
export function reasonOf(machine: Machine, value: Value | undefined, what: string): string {
  if (value instanceof External) return `can't tell what "${value.name}" is`;
  const vague = partsOf([value ?? null]).find((part) => part instanceof Unknown || part instanceof Either);
  return vague?.reason ?? machine.cannotFollow(what);
}

/** The two halves of `[rows, columns]`. */
export const keyPair = (key: Value): readonly Value[] | undefined =>
  key instanceof List && key.flavor === 'tuple' && itemsOf(key)?.length === 2 ? itemsOf(key) : undefined;
