import { posix } from 'node:path';
import { remember } from '../../core/maps';
import { binOf } from '../../core/stats/quantiles';
import type { ProjectFile, ScriptEnvironment, Span } from '../analysis';
import { noteUse } from '../decisions/uses';
import { isArray, type Data, type Term } from '../frames/data';
import { joinData } from '../frames/join';
import type { Expression, Range, Statement } from '../syntax/ast';
import type { Chunk } from '../syntax/parse';
import type { Call } from './call';
import type { Closure } from './definitions';
import type { Context } from './execute';
import { Findings } from './findings';
import { Handovers } from './handovers';
import { Heap, type Box } from './heap';
import { joinEntries, joinItems, joinValues, opposite } from './join';
import { Scope } from './scope';
import {
  Dict,
  Frame,
  keyOf,
  List,
  Text,
  Unknown,
  withOrder,
  type External,
  type Fork,
  type Value,
} from './values';

const STEP_BUDGET = 300_000;
export const LONGEST_LIST = 20_000;
const LONGEST_TEXT = 20_000;

export class OutOfSteps extends Error {}

/** A top-level statement and where it stands. One from a sibling module has no cell. */
export interface Code {
  readonly chunk: Chunk;
  readonly cell?: number;
  readonly foreign?: { readonly file: ProjectFile; readonly cell: number };
  readonly module: string;
}

/** What to try where the script, read by itself, does not lead to its data. */
export interface Approach {
  /** The file to start from, which imports the script. */
  readonly caller?: ProjectFile;
  /** Follow the stages that wrote the script's files, though those files are there. */
  readonly prefersStages?: boolean;
  /** The path for which the project's data is matched by its columns. */
  readonly unfound?: string;
  /** The names that the script goes on to give the columns of files without a header, by path. */
  readonly named?: ReadonlyMap<string, readonly string[]>;
}

/** How far a random stream has come: its seed, and the last step that drew from it. Undefined once we lose count. */
export type Stream = Box<{ readonly seed: number; readonly last?: Term } | undefined>;

export const newStream = (machine: Machine, seed?: number): Stream =>
  machine.heap.box<Stream['value']>(seed === undefined ? undefined : { seed }, () => undefined);

/** The tree walker, for the parts of it that it calls and that must call it in turn. */
export interface Interpreter {
  evaluate(syntax: Expression, context: Context): Value;
  executeBlock(statements: readonly Statement[], context: Context): boolean;
  runFile(machine: Machine, file: ProjectFile, name: string): void;
}

/** What is known of Python's built-in types and of packages. Undefined leaves the answer to the cautious default. */
export interface Libraries {
  /** Whether a dotted path is in a package that is never looked for beside the script. */
  isKnownPackage(path: string): boolean;
  /** What a dotted path names: a constant, or else an `External`. */
  resolve(path: string): Value;
  attribute(machine: Machine, owner: Value, name: Text): Value | undefined;
  item(machine: Machine, owner: Value, key: Value): Value | undefined;
  method(owner: Value, call: Call): Value | undefined;
  call(callee: External, call: Call): Value;
  /** Calls an object that is no function, such as a network. */
  callObject(callee: Value, call: Call): Value | undefined;
  /** The name and default of a command-line option that a decorator declares. */
  declareOption(call: Call): [string, Value];
}

/** The state of one analysis, and the makers of its values. */
export class Machine {
  readonly heap = new Heap();
  readonly findings = new Findings();
  readonly modules = new Map<string, Value>();
  /** The script's own functions and methods, in the order of their definition. */
  readonly functions: Closure[] = [];
  /** The functions that are being run, innermost last. */
  readonly stack: unknown[] = [];
  /** The branches that we are inside without knowing that they are taken. */
  readonly forks: Fork[] = [];
  /** The present item of each loop that we are inside, innermost last. */
  readonly loopItems: Value[] = [];
  /** numpy's own random stream. */
  readonly random: Stream = newStream(this);
  /** The script's own variables. */
  globals?: Scope;
  /** Set while we run code that the script itself never reaches. */
  isSpeculating = false;
  steps = 0;
  private readonly files = new Map<string, Term>();
  private at: Span = { cell: 0, start: 0, end: 0 };
  /** Where we are, while that is in another file. */
  private away?: { readonly foreign: NonNullable<Code['foreign']>; readonly start: number };
  private readonly lineBreaks = new Map<string, number[]>();
  readonly handovers: Handovers;

  constructor(
    readonly cells: readonly string[],
    readonly environment: ScriptEnvironment,
    readonly interpreter: Interpreter,
    readonly libraries: Libraries,
    readonly approach: Approach,
  ) {
    this.handovers = new Handovers(this);
  }

  step(count = 1): void {
    this.steps += count;
    if (this.steps > STEP_BUDGET) throw new OutOfSteps();
  }

  span({ cell, chunk }: Code, { from, to }: Range): Span | undefined {
    return cell === undefined ? undefined : { cell, start: chunk.offset + from, end: chunk.offset + to };
  }

  /** Inside another file, `here` stays at the script's own call. */
  moveTo(code: Code, range: Range): void {
    this.at = this.span(code, range) ?? this.at;
    this.away = code.foreign && { foreign: code.foreign, start: code.chunk.offset + range.from };
  }

  /** Runs code that stands elsewhere, and comes back to the present place. */
  returning<T>(work: () => T): T {
    const { at, away } = this;
    const result = work();
    [this.at, this.away] = [at, away];
    return result;
  }

  /** Runs another script, of which only the files that it writes remain. */
  apart(work: () => void): void {
    const { findings, heap, random, isSpeculating } = this;
    const { faults } = findings;
    const lists: unknown[][] = [findings.fits, findings.skippedFits, this.functions, this.forks, this.stack];
    const [kept, modules, stream] = [lists.map((list) => list.splice(0)), [...this.modules], random.value];
    this.modules.clear();
    heap.write(random, undefined);
    this.isSpeculating = false;
    try {
      this.returning(work);
    } finally {
      lists.forEach((list, at) => list.splice(0, Infinity, ...kept[at]));
    }
    this.modules.clear();
    for (const [name, module] of modules) this.modules.set(name, module);
    heap.write(random, stream);
    [findings.faults, this.isSpeculating] = [faults, isSpeculating];
  }

  here(): Span {
    return this.at;
  }

  get isInOtherFile(): boolean {
    return this.away !== undefined;
  }

  place(): string {
    const { away } = this;
    const { cells } = away?.foreign.file ?? this;
    const [{ cell }, { start }] = [away?.foreign ?? this.at, away ?? this.at];
    const breaks = remember(this.lineBreaks, cells[cell], () =>
      [...cells[cell].matchAll(/\n/g)].map(({ index }) => index),
    );
    const file = away ? ` in ${posix.basename(away.foreign.file.path)}` : '';
    return `line ${1 + binOf(breaks, start - 1)}${cells.length > 1 ? ` of cell ${cell + 1}` : ''}${file}`;
  }

  cannotFollow(what: string): string {
    return `can't follow ${what} on ${this.place()}`;
  }

  unknown(what: string, origin?: Data): Unknown {
    return new Unknown(this.cannotFollow(what), false, origin, undefined, this.opaque(what));
  }

  inert(what: string): Unknown {
    return new Unknown(this.cannotFollow(what), true);
  }

  opaque(what: string): Term {
    return { op: 'opaque', what, place: this.place(), args: [] };
  }

  /** One term for each file, so that two reads of it have the same rows. */
  rowsOf(file: string): Term {
    if (!this.files.has(file)) this.files.set(file, { op: 'all', file, args: [] });
    return this.files.get(file)!;
  }

  text(value: string): Text | Unknown {
    return value.length > LONGEST_TEXT ? this.inert('so long a text') : new Text(value);
  }

  list(items: readonly Value[] | Unknown, flavor: List['flavor'] = 'list'): List {
    return new List(
      this.heap.box(this.bounded(items, flavor), (a, b, fork) => joinItems(this, a, b, fork)),
      flavor,
    );
  }

  tuple(items: readonly Value[]): List {
    return this.list(items, 'tuple');
  }

  index(items: readonly Value[]): List {
    return this.list(items, 'index');
  }

  bounded(items: readonly Value[] | Unknown, flavor: List['flavor']): readonly Value[] | Unknown {
    if (items instanceof Unknown) return items;
    this.step(items.length >> 5);
    if (items.length > LONGEST_LIST) return this.unknown('so long a list');
    return flavor === 'set' ? items.map((item) => withOrder(item, false)) : items;
  }

  dict(entries: readonly (readonly [Value, Value])[] | Unknown, series = false): Dict {
    const content =
      entries instanceof Unknown ? entries : new Map(entries.map((pair) => [keyOf(pair[0]), pair]));
    return new Dict(
      this.heap.box<Dict['box']['value']>(content, (a, b, fork) => joinEntries(this, a, b, fork)),
      series,
    );
  }

  frame(data: Data, writeBack?: Frame['writeBack']): Frame {
    this.step(data.columns.length >> 5);
    const held = isArray(data) && data.indexId ? { ...data, indexId: undefined } : data;
    return new Frame(
      this.heap.box(held, (a, b, fork) => joinData(this, a, b, fork)),
      writeBack,
    );
  }

  /** A variable that only one branch sets takes that value, since using it would fail otherwise. */
  scope(parent?: Scope): Scope {
    return new Scope(
      this.heap,
      (a, b, fork) => (a === undefined ? b : b === undefined ? a : joinValues(this, a, b, fork)),
      parent,
    );
  }

  /** Runs both branches from the same state and merges what they did. Undefined is a branch that never ends. */
  branch(fork: Fork, taken: () => Value | undefined, other: () => Value | undefined): Value | undefined {
    const mark = this.heap.mark();
    this.forks.push(fork);
    const first = taken();
    const snapshot = this.heap.snapshot(mark);
    this.step(snapshot.values.size >> 2);
    this.heap.undo(mark);
    this.forks[this.forks.length - 1] = opposite(fork);
    const second = other();
    this.forks.pop();
    if (first === undefined) return second;
    if (second === undefined) {
      this.heap.undo(mark);
      for (const [box, value] of snapshot.values) this.heap.write(box, value);
      return first;
    }
    this.heap.merge(mark, snapshot, fork);
    return joinValues(this, first, second, fork);
  }

  /** Runs something that may or may not happen. */
  perhaps(reason: string, work: () => void): void {
    this.branch(
      { reason },
      () => (work(), null),
      () => null,
    );
  }

  forkOn(test: Value): Fork {
    const data = test instanceof Frame ? test.data : undefined;
    if (data?.form === 'cell') noteUse(data.columns[0], 'applied');
    const replayable = data?.form === 'cell' || data?.form === 'statistic';
    return { reason: `depends on the condition on ${this.place()}`, test: replayable ? data : undefined };
  }
}
