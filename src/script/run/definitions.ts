import type { Expression, FunctionSyntax, Range, Statement, Syntax } from '../syntax/ast';
import { Call } from './call';
import type { Context } from './execute';
import type { Machine } from './machine';
import { callMethod, callValue } from './members';
import { inRegion } from './region';
import type { Scope } from './scope';
import { unknownCall } from './unknown';
import { Either, NativeFunction, PyObject, Text, textKeyed, Unknown, type Value } from './values';

const DEEPEST_CALL = 24;
const FINDS_ROOT = /(project|repo|repository|find|get)_root(_dir|_path)?$/;

/** A function that the script defines. */
export class Closure extends PyObject {
  called = false;
  /** Its `def` statement. */
  range?: Range;
  /** The class that defines it, for `super()`. */
  owner?: Class;

  constructor(
    readonly syntax: FunctionSyntax,
    readonly context: Context,
    readonly defaults: ReadonlyMap<string, Value>,
    readonly decorators: readonly string[],
  ) {
    super();
  }

  override call(call: Call): Value {
    const { machine } = call;
    this.called = true;
    const recursive = machine.stack.filter((running) => running === this.syntax).length > 1;
    if (recursive || machine.stack.length >= DEEPEST_CALL) return unknownCall(call);
    const scope = this.bind(call);
    machine.stack.push(this.syntax);
    const context = { machine, scope, code: this.context.code };
    const result = machine.returning(() =>
      inRegion(context, 'return', (inner) => machine.interpreter.executeBlock(this.syntax.body, inner)),
    );
    machine.stack.pop();
    // Paths are tried from each folder above the script, so a search for the project's root needs no result.
    if (FINDS_ROOT.test(this.syntax.name) && (result instanceof Either || result instanceof Unknown))
      return new Text('.');
    return result === undefined ? machine.unknown(`${call.name}()`) : result;
  }

  private bind({ machine, args, keywords, incomplete }: Call): Scope {
    const scope = machine.scope(this.context.scope);
    const [positional, named] = [[...args], new Map(keywords)];
    for (const { name, star } of this.syntax.parameters) {
      if (star === '*') scope.set(name, machine.tuple(positional.splice(0)));
      else if (star)
        scope.set(name, machine.dict(incomplete ? machine.unknown('the arguments') : textKeyed(named)));
      else {
        const candidates = [
          positional.shift(),
          named.get(name),
          incomplete ? undefined : this.defaults.get(name),
        ];
        const value = candidates.find((candidate) => candidate !== undefined);
        scope.set(name, value === undefined ? machine.unknown(`the argument "${name}"`) : value);
        named.delete(name);
      }
    }
    const [self] = args;
    if (this.owner && self instanceof Instance)
      scope.set('super', new NativeFunction(() => new Instance(self.scope, this.owner!.parent, self)));
    return scope;
  }
}

/** An object with attributes: of the script's own class, a module, parsed arguments. */
export class Instance extends PyObject {
  override readonly isUserDefined = true;

  constructor(
    readonly scope: Scope,
    readonly type?: Class,
    /** Set in the view that `super()` gives. */
    private readonly self?: Instance,
  ) {
    super();
  }

  override parts(): Value[] {
    return this.scope.entries().map(([, value]) => value);
  }

  override call(call: Call): Value | undefined {
    return this.type?.attribute('__call__')
      ? this.method('__call__', new Call(call.machine, '__call__', call.args, call.keywords))
      : undefined;
  }

  override item(key: Value, machine: Machine): Value | undefined {
    return this.type?.attribute('__getitem__')
      ? this.method('__getitem__', new Call(machine, '__getitem__', [key]))
      : undefined;
  }

  override attribute(name: string, machine: Machine): Value | undefined {
    const own = this.scope.get(name);
    const value = own === undefined ? this.type?.attribute(name) : own;
    if (own !== undefined || !(value instanceof Closure) || value.decorators.includes('staticmethod'))
      return value;
    const self = value.decorators.includes('classmethod') ? this.type! : (this.self ?? this);
    if (value.decorators.some((decorator) => decorator.endsWith('property')))
      return value.call(new Call(machine, name, [self]));
    return new NativeFunction((call) => value.call(call.with([self, ...call.args])));
  }

  override method(name: string, call: Call): Value | undefined {
    const { machine } = call;
    const member = this.attribute(name, machine);
    if (member !== undefined) return callValue(member, call);
    if (name === '__init__') return null;
    // What scikit-learn's TransformerMixin supplies.
    if (name !== 'fit_transform' || !this.type?.attribute('transform')) return undefined;
    callMethod(this, new Call(machine, 'fit', call.args));
    return callMethod(this, new Call(machine, 'transform', call.args.slice(0, 1)));
  }
}

export class Class extends PyObject {
  constructor(
    readonly name: string,
    readonly scope: Scope,
    readonly parent: Class | undefined,
    /** Annotated names in order, which a dataclass takes as arguments. */
    readonly fields: readonly string[],
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const value = this.scope.own(name);
    return value === undefined ? this.parent?.attribute(name) : value;
  }

  override method(name: string, call: Call): Value | undefined {
    const member = this.attribute(name);
    if (!(member instanceof Closure)) return undefined;
    return member.call(member.decorators.includes('classmethod') ? call.with([this, ...call.args]) : call);
  }

  override call(call: Call): Value {
    const instance = new Instance(call.machine.scope(), this);
    if (this.attribute('__init__')) instance.method('__init__', call);
    else {
      if (call.incomplete) return unknownCall(call);
      call.args.forEach((value, i) => instance.scope.set(this.fields[i] ?? '', value));
      call.keywords.forEach((value, name) => instance.scope.set(name, value));
      instance.method('__post_init__', call.with([], new Map()));
    }
    return instance;
  }
}

export function defineFunction(
  syntax: FunctionSyntax,
  decorators: readonly Expression[],
  context: Context,
): Closure {
  const { machine } = context;
  const defaults = new Map<string, Value>();
  for (const { name, fallback } of syntax.parameters)
    if (fallback) defaults.set(name, machine.interpreter.evaluate(fallback, context));
  const names = decorators.map((decorator) => {
    if (decorator.type !== 'call' || decorator.callee.type !== 'name') return '';
    // `@hydra.main(…)` supplies the first argument. Only a decorator's last name is kept in the syntax.
    if (decorator.callee.name === 'main' && context.scope.get('hydra') && syntax.parameters.length > 0) {
      const scope = machine.scope(context.scope);
      scope.set('main', machine.libraries.resolve('hydra.main'));
      const supply = machine.interpreter.evaluate(decorator, { ...context, scope });
      defaults.set(syntax.parameters[0].name, callValue(supply, new Call(machine, 'main', [])));
    }
    if (['option', 'argument'].includes(decorator.callee.name)) {
      const scope = machine.scope(context.scope);
      scope.set(
        decorator.callee.name,
        new NativeFunction((call) => (defaults.set(...machine.libraries.declareOption(call)), null)),
      );
      machine.interpreter.evaluate(decorator, { ...context, scope });
    }
    return decorator.callee.name;
  });
  const closure = new Closure(syntax, context, defaults, names);
  const isEntry = context.code.cell !== undefined || context.code.module === '__main__';
  if (syntax.name !== 'lambda' && isEntry && machine.stack.length === 0) machine.functions.push(closure);
  return closure;
}

export function defineClass({ name, bases, body }: Syntax<'class', Statement>, context: Context): Class {
  const { machine } = context;
  const scope = machine.scope(context.scope);
  const parent = bases
    .map((base) => machine.interpreter.evaluate(base, context))
    .find((base) => base instanceof Class);
  machine.interpreter.executeBlock(body, { ...context, scope });
  const fields = body.flatMap((statement) => {
    if (statement.type === 'field') return [statement.name];
    return statement.type === 'assign' && statement.targets[0]?.type === 'name'
      ? [statement.targets[0].name]
      : [];
  });
  const type = new Class(name, scope, parent, [...(parent?.fields ?? []), ...fields]);
  for (const [, member] of scope.entries()) if (member instanceof Closure) member.owner = type;
  return type;
}
