import { listed } from '../libraries/builtins';
import type { Expression, Statement } from '../syntax/ast';
import { assign } from './assign';
import { executeBlock, type Context } from './execute';
import type { Machine } from './machine';
import { inRegion } from './region';
import { elementOf } from './unknown';
import { maybeOf, type Fork, type Value } from './values';

export function either(machine: Machine, fork: Fork, taken: () => boolean, other: () => boolean): boolean {
  const ending = (run: () => boolean) => () => (run() ? null : undefined);
  return machine.branch(fork, ending(taken), ending(other)) !== undefined;
}

const LOOP_BUDGET = 10_000;

/** Gives `turn` each item of a loop. Unknown items get two turns, so that one can feed the next. */
export function eachItem(machine: Machine, over: Value, body: (item: Value) => boolean): boolean {
  const turn = (item: Value) => {
    machine.loopItems.push(item);
    const goesOn = body(item);
    machine.loopItems.pop();
    return goesOn;
  };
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

export function loop(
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
