import { partOfSplit } from '../frames/compute';
import { getFrameItem } from '../frames/get-item';
import { asNumbers, Numbers, scalarTerm } from '../libraries/arrays';
import { collectionAttribute, collectionItem, collectionMethod } from '../libraries/collections';
import { fitUnknownEstimator } from '../libraries/estimators';
import { frameAttribute, frameMethod } from '../libraries/frame-members';
import { callExternal, isKnownPackage } from '../libraries/packages';
import { pathAttribute } from '../libraries/paths';
import { Loaded, PREDICTING, prediction, scorerOfFile } from '../libraries/predictions';
import { textMethod } from '../libraries/text';
import { Call } from './call';
import { Bound, Instance } from './definitions';
import { externalValue, importModule } from './imports';
import type { Machine } from './machine';
import { harmlessCall, unknownCall, vagueResult } from './unknown';
import { Dict, Either, External, Frame, List, Text, Thing, Unknown, type Value } from './values';

/** Does something to each option. None is skipped, since it would end the script. */
function forEachOption(machine: Machine, { options, reason }: Either, work: (option: Value) => Value): Value {
  const run = ([first, ...rest]: Value[]): Value =>
    rest.length === 0
      ? work(first)
      : (machine.branch(
          { reason },
          () => work(first),
          () => run(rest),
        ) ?? null);
  return run(options.filter((option) => option !== null));
}

function knownAttribute(machine: Machine, owner: Value, name: Text): Value | undefined {
  if (owner instanceof Frame) return frameAttribute(machine, owner, name);
  if (owner instanceof Text) return pathAttribute(machine, owner, name.value);
  if (owner instanceof List || owner instanceof Dict) return collectionAttribute(machine, owner, name.value);
  if (owner instanceof External) {
    const path = `${owner.path}.${name.value}`;
    return isKnownPackage(path) ? externalValue(path) : importModule(machine, path);
  }
  return owner instanceof Thing ? owner.attribute?.(name.value, machine) : undefined;
}

export function getAttribute(machine: Machine, owner: Value, name: Text): Value {
  if (owner instanceof Either)
    return forEachOption(machine, owner, (option) => getAttribute(machine, option, name));
  if (owner instanceof Unknown) return owner;
  const value = knownAttribute(machine, owner, name);
  if (value !== undefined) return value;
  if (owner instanceof Dict || owner instanceof List)
    return new Bound((call) => callMethod(owner, new Call(machine, name.value, call.args, call.keywords)));
  return owner instanceof Instance
    ? machine.unknown(`"${name.value}"`)
    : vagueResult(machine, `"${name.value}"`, [owner]);
}

export function getItem(machine: Machine, owner: Value, key: Value): Value {
  if (owner instanceof Either)
    return forEachOption(machine, owner, (option) => getItem(machine, option, key));
  if (owner instanceof Frame) {
    const part = owner.data.form === 'cell' ? partOfSplit(owner.data, key) : undefined;
    return part ? machine.frame(part) : getFrameItem(machine, owner, key);
  }
  // A bundle may hold the model under any key.
  if (owner instanceof Loaded) return owner;
  const tried =
    scalarTerm(key) && key instanceof Frame
      ? asNumbers(owner)
      : key instanceof Numbers
        ? asNumbers(owner)
        : undefined;
  if (tried) return tried.item(key, machine) ?? machine.inert('the lookup');
  if (key instanceof Either) return forEachOption(machine, key, (option) => getItem(machine, owner, option));
  const item = owner instanceof Thing ? owner.item?.(key, machine) : collectionItem(machine, owner, key);
  return item === undefined ? vagueResult(machine, 'the lookup', [owner, key]) : item;
}

function knownMethod(owner: Value, call: Call): Value | undefined {
  if (owner instanceof Frame) return frameMethod(owner, call);
  if (owner instanceof Text) return textMethod(owner, call);
  if (owner instanceof Loaded && call.name === 'get') return owner;
  if (owner instanceof Loaded && PREDICTING.has(call.name))
    return prediction(call, scorerOfFile(call, owner.file), owner.reason);
  if (owner instanceof List || owner instanceof Dict) return collectionMethod(owner, call);
  if (owner instanceof External && (owner.path === 'builtins.dict' || !owner.path.startsWith('builtins.'))) {
    return callValue(getAttribute(call.machine, owner, new Text(call.name)), call);
  }
  return owner instanceof Thing ? owner.method?.(call.name, call) : undefined;
}

export function callMethod(owner: Value, call: Call): Value {
  const { machine } = call;
  machine.step();
  if (owner instanceof Either) return forEachOption(machine, owner, (option) => callMethod(option, call));
  const result = knownMethod(owner, call);
  if (result !== undefined) return result;
  const fitted = fitUnknownEstimator(owner, call);
  if (fitted) return fitted;
  const mayChange =
    owner instanceof Instance || owner instanceof External || (owner instanceof Unknown && !owner.inert);
  return mayChange ? unknownCall(call, owner) : harmlessCall(call.with([owner, ...call.args]));
}

export function callValue(callee: Value, call: Call): Value {
  if (callee instanceof Either)
    return forEachOption(call.machine, callee, (option) => callValue(option, call));
  if (callee instanceof External) return callExternal(callee, call);
  const result = callee instanceof Thing ? callee.call?.(call) : undefined;
  if (result !== undefined) return result;
  return callee instanceof Unknown && callee.inert ? harmlessCall(call) : unknownCall(call);
}
