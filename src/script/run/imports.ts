import { ColumnStack } from '../libraries/numpy';
import { isKnownPackage } from '../libraries/packages';
import { scriptFile } from '../libraries/paths';
import type { Statement, Syntax } from '../syntax/ast';
import { parseCell } from '../syntax/parse';
import { Instance } from './definitions';
import { executeBlock, type Context } from './execute';
import type { Machine } from './machine';
import { getAttribute } from './members';
import type { Scope } from './scope';
import { External, Text, type Value } from './values';

const CONSTANTS = new Map<string, Value>([
  ...['numpy.nan', 'numpy.NaN', 'numpy.NAN', 'math.nan', 'pandas.NA'].map((path) => [path, NaN] as const),
  ...['numpy.inf', 'numpy.Inf', 'math.inf'].map((path) => [path, Infinity] as const),
  ['os.sep', new Text('/')],
  ['os.pardir', new Text('..')],
]);

/** A cell may use the customary aliases before, or without, the cell that imports them. */
const CUSTOMARY = new Map(
  Object.entries({ pd: 'pandas', np: 'numpy', pl: 'polars', plt: 'matplotlib.pyplot', sns: 'seaborn' }).map(
    ([alias, path]) => [`builtins.${alias}`, path],
  ),
);

export function externalValue(path: string): Value {
  if (path === 'numpy.c_') return new ColumnStack();
  return CONSTANTS.get(path) ?? new External(CUSTOMARY.get(path) ?? path);
}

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
  const text = isKnownPackage(name) ? undefined : machine.environment.module(name);
  const module = text === undefined ? new External(name) : new Instance(moduleScope(machine, name));
  machine.modules.set(name, module);
  if (module instanceof Instance) {
    for (const chunk of parseCell(text!))
      executeBlock(chunk.statements, { machine, scope: module.scope, code: { chunk, module: name } });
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
    } else if (members?.get(path) !== undefined || isKnownPackage(parentName)) {
      scope.set(alias ?? path, getAttribute(machine, parent!, new Text(path)));
    } else scope.set(alias ?? path, importModule(machine, parentName ? `${parentName}.${path}` : path));
  }
}
