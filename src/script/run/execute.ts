import { FIT_CALL } from './findings';
import { listed } from '../libraries/builtins';
import type { Expression, Statement, Syntax } from '../syntax/ast';
import { assign, remove } from './assign';
import { defineClass, defineFunction } from './definitions';
import { evaluate } from './evaluate';
import type { Mark, Snapshot } from './heap';
import { importNames } from './imports';
import { allOf, joinValues } from './join';
import type { Code, Machine } from './machine';
import { operate } from './operators';
import type { Scope } from './scope';
import { elementOf, widen } from './unknown';
import { Frame, List, maybeOf, truthOf, type Fork, type Value } from './values';

export interface Context {
  readonly machine: Machine;
  readonly code: Code;
  readonly scope: Scope;
  readonly exits?: Partial<Record<'return' | 'break' | 'continue', Region>>;
}

/** Code that can be left early: a function by `return`, a loop by `break`, one turn of it by `continue`. */
class Region {
  private readonly mark: Mark;
  private readonly depth: number;
  private readonly left: { snapshot: Snapshot; value: Value; fork: Fork }[] = [];

  constructor(private readonly machine: Machine) {
    this.mark = machine.heap.mark();
    this.depth = machine.forks.length;
  }

  leave(value: Value): void {
    const { forks, heap } = this.machine;
    const snapshot = heap.snapshot(this.mark);
    this.machine.step(snapshot.values.size >> 2);
    this.left.push({ snapshot, value, fork: allOf(forks.slice(this.depth)) });
  }

  /** Merges every way out. `finished` says whether the code also ran to its end. */
  close(finished: boolean): Value | undefined {
    const { heap } = this.machine;
    let result: Value = null;
    if (!finished) {
      const last = this.left.pop();
      if (!last) return undefined;
      heap.undo(this.mark);
      for (const [box, value] of last.snapshot.values) heap.write(box, value);
      result = last.value;
    }
    for (const { snapshot, value, fork } of this.left.reverse()) {
      heap.merge(this.mark, snapshot, fork);
      result = joinValues(this.machine, value, result, fork);
    }
    return result;
  }
}

/** Runs code that `exit` can leave. Undefined when it never comes out at its end. */
export function inRegion(
  context: Context,
  exit: 'return' | 'break' | 'continue',
  run: (inner: Context) => boolean,
) {
  const region = new Region(context.machine);
  return region.close(run({ ...context, exits: { ...context.exits, [exit]: region } }));
}

/** Returns whether control reaches the end of the block. */
export function executeBlock(statements: readonly Statement[], context: Context): boolean {
  const stop = statements.findIndex((statement) => !execute(statement, context));
  if (stop >= 0) lookIntoSkipped(statements.slice(stop + 1), context);
  return stop < 0;
}

/** Code that the default options skip may still train a model, so it is run on the side and undone. */
function lookIntoSkipped(statements: readonly Statement[], { machine, scope, code }: Context): void {
  if (
    statements.length === 0 ||
    code.chunk.text.slice(statements[0].from, statements.at(-1)!.to).search(FIT_CALL) < 0
  )
    return;
  const { findings, heap } = machine;
  const [mark, count, faults] = [heap.mark(), findings.fits.length, findings.faults];
  executeBlock(statements, { machine, scope, code });
  heap.undo(mark);
  findings.faults = faults;
  findings.skippedFits.push(...findings.fits.splice(count));
}

function either(machine: Machine, fork: Fork, taken: () => boolean, other: () => boolean): boolean {
  const ending = (run: () => boolean) => () => (run() ? null : undefined);
  return machine.branch(fork, ending(taken), ending(other)) !== undefined;
}

const LOOP_BUDGET = 10_000;

/** Gives `turn` each item of a loop. Unknown items get two turns, so that one can feed the next. */
export function eachItem(machine: Machine, over: Value, turn: (item: Value) => boolean): boolean {
  const items = listed(machine, over);
  const perhaps = (reason: string, item: Value) =>
    either(
      machine,
      { reason },
      () => turn(item),
      () => true,
    );
  const limit = machine.steps + LOOP_BUDGET;
  // Nested searches over numbers would use up the script's budget, so the rest of one is followed as unknown.
  const tooLong = (item: Value) => typeof item === 'number' && machine.steps > limit;
  for (const item of items ?? []) {
    if (tooLong(item)) break;
    if (!(maybeOf(item) ? perhaps(maybeOf(item)!, item) : turn(item))) return false;
  }
  if (items && !items.some(tooLong)) return true;
  const reason = `depends on the loop on ${machine.place()}`;
  const element = elementOf(machine, over);
  return perhaps(reason, element) && perhaps(reason, element);
}

function loop(
  context: Context,
  over: Value,
  target: Expression | undefined,
  body: Statement[],
  otherwise: Statement[],
) {
  const run = (inLoop: Context) =>
    eachItem(context.machine, over, (item) => {
      if (target) assign(target, item, context);
      return inRegion(inLoop, 'continue', (inTurn) => executeBlock(body, inTurn)) !== undefined;
    }) && executeBlock(otherwise, context);
  return inRegion(context, 'break', run) !== undefined;
}

function update({ target, operator, value }: Syntax<'update', Statement>, context: Context): void {
  const { machine } = context;
  const before = evaluate(target, context);
  const after = operate(machine, operator, before, evaluate(value, context));
  if (before instanceof List && before.flavor !== 'tuple' && after instanceof List)
    machine.heap.write(before.box, after.box.value);
  else if (before instanceof Frame && after instanceof Frame && target.type === 'name')
    machine.heap.write(before.box, after.data);
  else assign(target, after, context);
}

const ENDS_SCRIPT = /^(sys\.)?(exit|quit)\(/;

function execute(statement: Statement, context: Context): boolean {
  const { machine, scope, code } = context;
  machine.step();
  machine.moveTo(machine.span(code, statement));
  switch (statement.type) {
    case 'expression':
      evaluate(statement.value, context);
      return !ENDS_SCRIPT.test(code.chunk.text.slice(statement.from, statement.from + 9));
    case 'assign': {
      const value = evaluate(statement.value, context);
      const span = machine.findings.sites && machine.span(code, statement.value);
      if (span && value instanceof Frame && value.data.form === 'frame') {
        machine.findings.sites?.push({
          kind: 'frame',
          span,
          columns: value.data.columns,
          polars: !!value.data.polars,
        });
      }
      for (const target of statement.targets) assign(target, value, context);
      return true;
    }
    case 'update':
      update(statement, context);
      return true;
    case 'field':
      return true;
    case 'delete':
      for (const target of statement.targets) remove(target, context);
      return true;
    case 'return':
    case 'break':
    case 'continue': {
      const value =
        statement.type === 'return' && statement.value ? evaluate(statement.value, context) : null;
      context.exits?.[statement.type]?.leave(value);
      return false;
    }
    case 'raise':
      return false;
    case 'import':
      importNames(statement, context);
      return true;
    case 'scope':
      for (const name of statement.names) scope.share(name);
      return true;
    case 'if': {
      const test = evaluate(statement.test, context);
      const [then, otherwise] = [statement.then, statement.otherwise].map(
        (body) => () => executeBlock(body, context),
      );
      const truth = truthOf(test);
      if (truth === undefined) return either(machine, machine.forkOn(test), then, otherwise);
      lookIntoSkipped(truth ? statement.otherwise : statement.then, context);
      return truth ? then() : otherwise();
    }
    case 'for':
      return loop(
        context,
        evaluate(statement.over, context),
        statement.target,
        statement.body,
        statement.otherwise,
      );
    case 'while':
      if (truthOf(evaluate(statement.test, context)) === false) return true;
      return loop(context, machine.inert('the loop'), undefined, statement.body, []);
    case 'try': {
      const reason = `depends on the try on ${machine.place()}`;
      const attempt = ([first, ...rest]: Statement[][]): boolean =>
        rest.length === 0
          ? executeBlock(first, context)
          : either(
              machine,
              { reason },
              () => executeBlock(first, context),
              () => attempt(rest),
            );
      const finished = attempt([statement.body, ...statement.handlers]);
      return executeBlock(statement.last, context) && finished;
    }
    case 'def':
      scope.set(
        statement.definition.name,
        defineFunction(statement.definition, statement.decorators, context),
      );
      return true;
    case 'class':
      scope.set(statement.name, defineClass(statement, context));
      return true;
    case 'broken':
      machine.findings.faults++;
      for (const name of statement.names)
        widen(machine, scope.get(name) ?? null, `${machine.place()} is incomplete`);
      return true;
  }
}
