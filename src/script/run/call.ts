import type { Span } from '../analysis';
import type { Machine } from './machine';
import { textOf, truthOf, type Value } from './values';

/** A table of what each function or method does. Undefined leaves the call to the cautious default. */
export type Functions = Record<string, (call: Call) => Value | undefined>;
export type Methods<Self> = Record<string, (self: Self, call: Call) => Value | undefined>;

/** Looks a script's name up in one of our tables, where `constructor` must find nothing. */
export const entry = <T>(table: Record<string, T>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

/** The same table entry under each of several space-separated names. */
export const aliases = <T>(names: string, handler: T): Record<string, T> =>
  Object.fromEntries(names.split(' ').map((name) => [name, handler]));

export const words = (list: string): Set<string> => new Set(list.split(/\s+/));

export class Call {
  readonly span: Span;

  constructor(
    readonly machine: Machine,
    /** The function's or method's own name, for messages. */
    readonly name: string,
    readonly args: readonly Value[],
    readonly keywords: ReadonlyMap<string, Value> = new Map(),
    /** Set when a `*` or `**` argument could not be unpacked, so that any parameter may have been given. */
    readonly incomplete = false,
  ) {
    this.span = machine.here();
  }

  /** The argument at a position (-1 for none) or under a keyword. None counts as absent. */
  get(position: number, ...names: string[]): Exclude<Value, null> | undefined {
    const name = names.find((keyword) => this.keywords.has(keyword));
    return (name === undefined ? this.args[position] : this.keywords.get(name)) ?? undefined;
  }

  option(...names: string[]): Exclude<Value, null> | undefined {
    return this.get(-1, ...names);
  }

  text(position: number, ...names: string[]): string | undefined {
    return textOf(this.get(position, ...names));
  }

  /** Undefined when the keyword is given and we cannot tell its truth. */
  flag(name: string, fallback = false): boolean | undefined {
    const value = this.keywords.get(name);
    return value === undefined ? fallback : truthOf(value);
  }

  /** Whether `axis` points at the columns. */
  acrossColumns(position = -1): boolean {
    const axis = this.get(position, 'axis');
    return axis === 1 || axis === -1 || textOf(axis) === 'columns';
  }

  /** Whether every keyword given is one of these. */
  only(...names: string[]): boolean {
    return !this.incomplete && [...this.keywords.keys()].every((name) => names.includes(name));
  }

  values(): Value[] {
    return [...this.args, ...this.keywords.values()];
  }

  mapValues(change: (value: Value) => Value): Call {
    return this.with(
      this.args.map(change),
      new Map([...this.keywords].map(([name, value]) => [name, change(value)])),
    );
  }

  with(args: readonly Value[], keywords = this.keywords): Call {
    return new Call(this.machine, this.name, args, keywords, this.incomplete);
  }
}
