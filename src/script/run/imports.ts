import type { Statement, Syntax } from '../syntax/ast';
import { parseCell } from '../syntax/parse';
import { Instance } from './definitions';
import type { Context } from './execute';
import type { Machine } from './machine';
import { getAttribute } from './members';
import { scriptFile } from './paths';
import type { Scope } from './scope';
import { External, Text, type Value } from './values';

export function moduleScope(machine: Machine, name: string): Scope {
  const scope = machine.scope();
  scope.set('__name__', new Text(name));
  scope.set('__file__', new Text(scriptFile(name)));
  return scope;
}

/** A module beside the script, run once; otherwise just its name. */
export function importModule(machine: Machine, name: string): Value {
  const loaded = machine.modules.get(name);
  if (loaded) return loaded;
  const text = machine.libraries.isKnownPackage(name) ? undefined : machine.environment.module(name);
  const module = text === undefined ? new External(name) : new Instance(moduleScope(machine, name));
  machine.modules.set(name, module);
  if (module instanceof Instance) {
    for (const chunk of parseCell(text!))
      machine.interpreter.executeBlock(chunk.statements, {
        machine,
        scope: module.scope,
        code: { chunk, module: name },
      });
  }
  return module;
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
