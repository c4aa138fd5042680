import type { Fit, ScriptEnvironment, Span } from '../analysis';
import { traceScript } from '../analyze';
import { descends } from '../frames/align';
import { isLabelled, isTime, withNewIndex, type Data, type Term } from '../frames/data';
import { findColumn } from '../frames/select';
import { evaluate } from '../run/evaluate';
import { executeBlock, type Context } from '../run/execute';
import { spanKey, type Watcher } from '../run/findings';
import type { Box } from '../run/heap';
import type { Machine } from '../run/machine';
import type { Scope } from '../run/scope';
import { Frame, Text, type Value } from '../run/values';
import type { Expression, Statement } from '../syntax/ast';
import type { Line, Outline } from './outline';

/** Rows that an edit needs the groups of, which it looks up by `rows.index`. */
export interface RowsUse {
  readonly line: Line;
  readonly rows: Expression;
  /** Set where the look-up goes beside another expression, whose rows `rows` must still give there. */
  readonly beside?: Omit<RowsUse, 'beside'>;
}

/** A variable that, just after a statement, holds the protected columns as the data file has them. */
export interface GroupSource {
  readonly line: Line;
  readonly name: string;
}

/** What a source held when its statement last ran. */
type Capture = GroupSource & { readonly data: Data };

export const isSameSource = (a: GroupSource, b: GroupSource): boolean =>
  a.line === b.line && a.name === b.name;

const framesIn = (scope: Scope) =>
  new Map(scope.entries().flatMap(([name, value]) => (value instanceof Frame ? [[name, value.data]] : [])));

const encloses = (outer: Span, inner: Span) =>
  outer.cell === inner.cell && outer.start <= inner.start && inner.end <= outer.end;

/** Finds the sources in which an index label means the same row as it does at one use, every time that runs. */
class SourceWatcher implements Watcher {
  private found?: readonly Capture[];
  /** Those that every path to the present point has passed. Kept in the heap, which merges branches. */
  private readonly passed: Box<readonly Capture[]> = {
    value: [],
    born: 0,
    join: (a, b) => a.filter((capture) => b.includes(capture)),
  };
  /**
   * The same at each start of the use's statement, since the look-up may go ahead of it. A capture serves one
   * run only: a statement that runs again on the same table serves other models, which the edit would change too.
   */
  private readonly passedBeforeUse: (readonly Capture[])[] = [];
  /** The variables that were sources after every run of a statement. */
  private readonly names = new Map<Line, readonly string[]>();
  /** The tables that each skipped block would have left. */
  private readonly alternatives = new Map<readonly Statement[], ReadonlyMap<string, Data>>();
  private readonly lines: ReadonlyMap<string, Line>;
  /** Where the look-up goes. */
  private readonly anchor: RowsUse;

  constructor(
    private readonly outline: Outline,
    private readonly use: RowsUse,
    private readonly holdsGroups: (machine: Machine, data: Data) => boolean,
  ) {
    this.lines = new Map(outline.lines.map((line) => [spanKey(outline.span(line, line.statement)), line]));
    this.anchor = use.beside ?? use;
  }

  /** Earliest first. */
  get sources(): GroupSource[] {
    return this.found?.filter(({ line, name }) => this.names.get(line)!.includes(name)) ?? [];
  }

  skipped(statements: readonly Statement[], context: Context): void {
    const { heap } = context.machine;
    const mark = heap.mark();
    if (executeBlock(statements, context)) this.alternatives.set(statements, framesIn(context.scope));
    heap.undo(mark);
  }

  executing(statement: Statement, { machine, scope, code }: Context): () => void {
    const span = machine.span(code, statement);
    const line = span && this.lines.get(spanKey(span));
    if (line === this.anchor.line) this.passedBeforeUse.unshift(this.passed.value);
    const before = framesIn(scope);
    return () => {
      const changed = [...framesIn(scope)].filter(([name, data]) => data !== before.get(name));
      const names = [...changed.map(([name]) => name), ...this.relabelByOptions(statement, machine, scope)];
      if (!line) return;
      const captures = [...framesIn(scope)]
        .filter(([name, data]) => names.includes(name) && this.holdsGroups(machine, data))
        .map(([name, data]) => ({ line, name, data }));
      const holders = captures.map(({ name }) => name);
      this.names.set(line, this.names.get(line)?.filter((name) => holders.includes(name)) ?? holders);
      // A new run replaces this statement's captures. Those nested in it may not run under other options.
      const kept = this.passed.value.filter(
        (capture) => !encloses(span, this.outline.span(capture.line, capture.line.statement)),
      );
      if (captures.length > 0 || kept.length < this.passed.value.length)
        machine.heap.write(this.passed, [...kept, ...captures]);
    };
  }

  evaluated(value: Value, context: Context, syntax: Expression, span?: Span): void {
    const { outline, use, anchor } = this;
    if (
      !span ||
      syntax.type !== anchor.rows.type ||
      spanKey(span) !== spanKey(outline.span(anchor.line, anchor.rows))
    )
      return;
    const data = use.beside ? this.rowsBeside(value, context) : value instanceof Frame && value.data;
    const [current = [], earlier = []] = this.passedBeforeUse;
    const matches = this.passed.value.filter(
      (capture) =>
        data &&
        isLabelled(data) &&
        data.indexId === capture.data.indexId &&
        descends(data.rows, capture.data.rows) &&
        current.includes(capture) &&
        !earlier.includes(capture),
    );
    this.found = this.found?.filter((old) => matches.some((match) => isSameSource(old, match))) ?? matches;
  }

  /** What `rows` would give if it were written here, provided that those are the value's rows in order. */
  private rowsBeside(value: Value, { machine, scope, code }: Context): Data | undefined {
    const mark = machine.heap.mark();
    // With no cell the expression has no place, so it is not taken for the use itself.
    const rows = evaluate(this.use.rows, { machine, scope, code: { ...code, cell: undefined } });
    const data = rows instanceof Frame ? rows.data : undefined;
    machine.heap.undo(mark);
    return value instanceof Frame && value.data.rows === data?.rows ? data : undefined;
  }

  /** After an `if`, gives a new index to each variable that the skipped side would have labelled otherwise. */
  private relabelByOptions(statement: Statement, machine: Machine, scope: Scope): string[] {
    const sides = statement.type === 'if' ? [statement.then, statement.otherwise] : [];
    return sides.flatMap((side) => {
      const tables = [...(this.alternatives.get(side) ?? [])];
      this.alternatives.delete(side);
      return tables.flatMap(([name, { indexId }]) => {
        const value = scope.own(name);
        if (!(value instanceof Frame) || !value.data.indexId || value.data.indexId === indexId) return [];
        machine.heap.write(value.box, withNewIndex(value.data));
        return name;
      });
    });
  }
}

const isRaw = (term: Term, file: string): boolean =>
  term.op === 'merged' ? isRaw(term.args[0], file) : term.op === 'column' && term.file === file;

/**
 * The places, earliest first, where the groups of a use's rows can be read. It gives none where the labels
 * may have changed on the way, since a wrong guess would give people another's group.
 */
export function groupSources(
  outline: Outline,
  environment: ScriptEnvironment,
  { source }: Fit,
  columns: readonly string[],
  use: RowsUse,
): GroupSource[] {
  const holdsGroups = (machine: Machine, data: Data) =>
    data.form === 'frame' &&
    data.indexId !== undefined &&
    columns.every((name) => {
      const column = findColumn(machine, data, new Text(name));
      const isSure =
        column && !column.maybe && !column.doubt && !isTime(column) && column.from.join() === name;
      return isSure && source && isRaw(column.value, source.path);
    });
  const watcher = new SourceWatcher(outline, use, holdsGroups);
  return traceScript(outline.cells, environment, { watcher }).isComplete ? watcher.sources : [];
}
