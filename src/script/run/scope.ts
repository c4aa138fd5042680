import type { Box, Heap } from './heap';
import type { Value } from './values';

type Variable = Box<Value | undefined>;

/** The variables of a module or a call, or the attributes of an object. */
export class Scope {
  private readonly variables = new Map<string, Variable>();
  private readonly born: number;

  constructor(
    private readonly heap: Heap,
    private readonly join: Variable['join'],
    private readonly parent?: Scope,
  ) {
    this.born = heap.now();
  }

  own(name: string): Value | undefined {
    return this.variables.get(name)?.value;
  }

  get(name: string): Value | undefined {
    const value = this.own(name);
    return value === undefined ? this.parent?.get(name) : value;
  }

  set(name: string, value: Value): void {
    this.heap.write(this.variable(name), value);
  }

  /** `global` and `nonlocal`. */
  share(name: string): void {
    let owner = this.parent;
    while (owner?.parent && !owner.variables.has(name)) owner = owner.parent;
    if (owner) this.variables.set(name, owner.variable(name));
  }

  entries(): [string, Value][] {
    return [...this.variables].flatMap(([name, { value }]) => (value === undefined ? [] : [[name, value]]));
  }

  private variable(name: string): Variable {
    let variable = this.variables.get(name);
    if (!variable) this.variables.set(name, (variable = this.heap.box(undefined, this.join, this.born)));
    return variable;
  }
}
