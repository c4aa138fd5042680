import type { Context } from './execute';
import type { Mark, Snapshot } from './heap';
import { allOf, joinValues } from './join';
import type { Machine } from './machine';
import type { Fork, Value } from './values';

/** Code that can be left early: a function by `return`, a loop by `break`, one turn of it by `continue`. */
export class Region {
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
