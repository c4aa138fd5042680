import type { ProjectFile } from '../analysis';
import type { Statement, Syntax } from '../syntax/ast';
import { parseCell } from '../syntax/parse';
import { Instance } from './definitions';
import type { Context } from './execute';
import type { Machine } from './machine';
import { getAttribute } from './members';
import { scriptFile } from './paths';
import type { Scope } from './scope';
import { External, Text, type Value } from './values';

/** Runs the script or, given a file, another of the project's. */
export function runFile(
  machine: Machine,
  file: ProjectFile | undefined,
  name: string,
  scope: Scope = machine.scope(),
): void {
  const isOwn = !file || file.isScript === true;
  scope.set('__name__', new Text(name));
  scope.set('__file__', new Text(scriptFile(file?.path ?? '__main__.py')));
  if (isOwn) machine.globals = scope;
  const module = file?.path.endsWith('__init__.py') ? `${name}.__init__` : name;
  (isOwn ? machine.cells : file.cells).forEach((text, cell) => {
    const place = isOwn ? { cell } : { foreign: { file, cell } };
    for (const chunk of parseCell(text))
      machine.interpreter.executeBlock(chunk.statements, {
        machine,
        scope,
        code: { chunk, module, ...place },
      });
  });
}

/** Libraries that copy another's interface. */
const DROP_INS = new Map([
  ['cupy', 'numpy'],
  ['modin.pandas', 'pandas'],
]);

/** A module of the project, run once; otherwise just its name. */
export function importModule(machine: Machine, given: string): Value {
  const name = DROP_INS.get(given) ?? given;
  const loaded = machine.modules.get(name);
  if (loaded) return loaded;
  const file = machine.libraries.isKnownPackage(name) ? undefined : machine.environment.module(name);
  // A script that is named like a package imports that package, and not itself.
  const isThere =
    file !== undefined && (!file.isScript || (machine.approach.caller && !machine.handovers.isInStage));
  const module = isThere ? new Module(machine.scope(), name) : new External(name);
  machine.modules.set(name, module);
  if (module instanceof Module) machine.returning(() => runFile(machine, file, name, module.scope));
  return module;
}

class Module extends Instance {
  constructor(
    scope: Scope,
    private readonly name: string,
  ) {
    super(scope);
  }

  /** What a package does not define may be a module inside it. */
  override attribute(name: string, machine: Machine): Value | undefined {
    const own = super.attribute(name, machine);
    const inner = own === undefined ? importModule(machine, `${this.name}.${name}`) : undefined;
    return inner instanceof Module ? inner : own;
  }
}

function absoluteName(module: string, importer: string): string {
  const [dots] = /^\.*/.exec(module)!;
  const parents = dots ? importer.split('.').slice(0, -dots.length) : [];
  return [...parents, module.slice(dots.length)].filter(Boolean).join('.');
}

export function importNames(
  { module, names }: Syntax<'import', Statement>,
  { machine, scope, code }: Context,
): void {
  for (const { path, alias } of names) {
    if (module === undefined) {
      const name = alias ? path : path.split('.')[0];
      scope.set(alias ?? name, importModule(machine, name));
      continue;
    }
    const parentName = absoluteName(module, code.module);
    const parent = parentName ? importModule(machine, parentName) : undefined;
    const members = parent instanceof Instance ? parent.scope : undefined;
    if (path === '*') {
      for (const [name, value] of members?.entries() ?? []) if (name[0] !== '_') scope.set(name, value);
    } else if (members?.get(path) !== undefined || machine.libraries.isKnownPackage(parentName)) {
      scope.set(alias ?? path, getAttribute(machine, parent!, new Text(path)));
    } else scope.set(alias ?? path, importModule(machine, parentName ? `${parentName}.${path}` : path));
  }
}
