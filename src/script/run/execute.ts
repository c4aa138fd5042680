import type { Expression, Statement, Syntax } from '../syntax/ast';
import { assign, remove } from './assign';
import { defineClass, defineFunction } from './definitions';
import { evaluate } from './evaluate';
import { FIT_CALL } from './findings';
import { importNames } from './imports';
import { eachItem, either } from './loops';
import type { Code, Machine } from './machine';
import { operate } from './operators';
import { inRegion, type Region } from './region';
import type { Scope } from './scope';
import { widen } from './unknown';
import { Frame, List, truthOf, type Value } from './values';

export interface Context {
  readonly machine: Machine;
  readonly code: Code;
  readonly scope: Scope;
  readonly exits?: Partial<Record<'return' | 'break' | 'continue', Region>>;
}

/** Returns whether control reaches the end of the block. */
export function executeBlock(statements: readonly Statement[], context: Context): boolean {
  const stop = statements.findIndex((statement) => {
    const finish = context.machine.findings.watcher?.executing?.(statement, context);
    const goesOn = execute(statement, context);
    if (goesOn) finish?.();
    return !goesOn;
  });
  if (stop >= 0) lookIntoSkipped(statements.slice(stop + 1), context);
  return stop < 0;
}

/** Code that the default options skip may still train a model, so it is run on the side and undone. */
function lookIntoSkipped(statements: readonly Statement[], { machine, scope, code }: Context): void {
  if (statements.length === 0) return;
  const { findings, heap } = machine;
  if (findings.watcher?.skipped) return findings.watcher.skipped(statements, { machine, scope, code });
  if (code.chunk.text.slice(statements[0].from, statements.at(-1)!.to).search(FIT_CALL) < 0) return;
  const [mark, count, faults] = [heap.mark(), findings.fits.length, findings.faults];
  const { isSpeculating } = machine;
  machine.isSpeculating = true;
  executeBlock(statements, { machine, scope, code });
  machine.isSpeculating = isSpeculating;
  heap.undo(mark);
  findings.faults = faults;
  findings.skippedFits.push(...findings.fits.splice(count));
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
  machine.moveTo(code, statement);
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
      // Skipped code that is run on the side cannot return, so a watcher of it has both sides followed.
      const mayReturn =
        machine.findings.watcher?.skipped &&
        /\breturn\b/.test(code.chunk.text.slice(statement.from, statement.to));
      const truth = mayReturn ? undefined : truthOf(test);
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
      const { findings } = machine;
      const [reads, unfound] = [findings.reads, findings.unfound.length];
      // What a script does when its data is missing does not happen while the data is there.
      const hasRead = () => findings.reads > reads && findings.unfound.length === unfound;
      const attempt = ([first, ...rest]: Statement[][]): boolean =>
        rest.length === 0
          ? executeBlock(first, context)
          : either(
              machine,
              { reason },
              () => executeBlock(first, context),
              () => !hasRead() && attempt(rest),
            );
      const finished = attempt([statement.body, ...statement.handlers]);
      return executeBlock(statement.last, context) && finished;
    }
    case 'def':
      scope.set(
        statement.definition.name,
        Object.assign(defineFunction(statement.definition, statement.decorators, context), {
          range: statement,
        }),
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
