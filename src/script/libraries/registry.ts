import { scalarTerm } from '../frames/compute';
import { getFrameItem } from '../frames/get-item';
import { asData, assumedData } from '../run/assumed';
import type { Call } from '../run/call';
import { Instance } from '../run/definitions';
import { importModule } from '../run/imports';
import type { Libraries, Machine } from '../run/machine';
import { callValue, getAttribute } from '../run/members';
import { unknownCall } from '../run/unknown';
import {
  Dict,
  entriesOf,
  External,
  Frame,
  itemsOf,
  List,
  Loaded,
  PyObject,
  Text,
  TimeText,
  Unknown,
  type Value,
} from '../run/values';
import { asNumbers, Numbers } from './arrays';
import { collectionAttribute, collectionItem, collectionMethod } from './collections';
import { declareOption } from './command-line';
import { estimatorMethod, fitUnknownEstimator, ownModelMethod } from './estimator-methods';
import { anyModelOf, Estimator } from './estimators';
import { frameAttribute, frameMethod, isFrameMethod } from './frame-members';
import { callExternal, externalValue, isKnownPackage } from './packages';
import { pathAttribute } from './paths';
import { PREDICTING, prediction, scorerOfFile } from './predictions';
import { fetchedTable, Records } from './reading';
import { textMethod } from './text';
import { callNetwork, isSameTensor, networkMethod } from './torch';

function attribute(machine: Machine, owner: Value, name: Text): Value | undefined {
  if (owner instanceof Frame) return frameAttribute(machine, owner, name);
  if (owner instanceof Text) return pathAttribute(machine, owner, name.value);
  if (owner instanceof List || owner instanceof Dict) return collectionAttribute(machine, owner, name.value);
  if (owner instanceof External) {
    const path = `${owner.path}.${name.value}`;
    return isKnownPackage(path) ? externalValue(path) : importModule(machine, path);
  }
  return owner instanceof PyObject ? owner.attribute?.(name.value, machine) : undefined;
}

function item(machine: Machine, owner: Value, key: Value): Value | undefined {
  if (owner instanceof Frame) return getFrameItem(machine, owner, key);
  // A bundle may hold the model under any key.
  if (owner instanceof Loaded) return owner;
  const isMeasured = key instanceof Numbers || (key instanceof Frame && scalarTerm(key) !== undefined);
  const numbers = isMeasured ? asNumbers(owner) : undefined;
  const chosen =
    key instanceof Unknown || numbers
      ? anyModelOf(machine, entriesOf(owner)?.map(([, value]) => value) ?? itemsOf(owner))
      : undefined;
  if (chosen) return chosen;
  if (numbers) return numbers.item(key, machine) ?? machine.inert('the lookup');
  return owner instanceof PyObject ? owner.item?.(key, machine) : collectionItem(machine, owner, key);
}

const LEAVING_ALONE = /^get$|transform$|^predict|^shap|^fit$/;

function method(owner: Value, call: Call): Value | undefined {
  if (owner instanceof Frame) return isSameTensor(owner, call.name) ? owner : frameMethod(owner, call);
  const ofNetwork = networkMethod(owner, call);
  if (ofNetwork) return ofNetwork;
  if (owner instanceof Text) return textMethod(owner, call);
  if (owner instanceof Estimator)
    return estimatorMethod(
      owner,
      call.mapValues((value) => asData(call.machine, value)),
    );
  if (owner instanceof Instance && call.name === 'fit') return ownModelMethod(owner, call);
  if (owner instanceof Unknown && !owner.origin) {
    if (/^to_(pandas_)?dataframe$/.test(call.name)) return fetchedTable(call);
    if (call.name === 'find' && !(call.args[0] instanceof Text)) return new Records();
    if (call.name === 'strftime') return new TimeText(owner.reason);
  }
  const isGivenData = call.name === 'transform' && call.args[0] instanceof Frame;
  const assumed = isFrameMethod(call.name) && !isGivenData ? assumedData(call.machine, owner) : undefined;
  if (assumed) return frameMethod(assumed, call);
  // What was loaded may be any object of the project's, and so may change what it is handed.
  if (owner instanceof Loaded && !LEAVING_ALONE.test(call.name) && !PREDICTING.has(call.name))
    return call.values().some((value) => value instanceof Frame) ? unknownCall(call) : undefined;
  if (owner instanceof Loaded && call.name === 'get') return owner;
  if (owner instanceof Loaded && PREDICTING.has(call.name))
    return prediction(call, scorerOfFile(call, owner.file), owner.reason);
  if (owner instanceof List || owner instanceof Dict) return collectionMethod(owner, call);
  if (owner instanceof External && (owner.path === 'builtins.dict' || !owner.path.startsWith('builtins.')))
    return callValue(getAttribute(call.machine, owner, new Text(call.name)), call);
  if (owner instanceof External || owner instanceof Unknown) return fitUnknownEstimator(call);
  return owner instanceof PyObject ? owner.method?.(call.name, call) : undefined;
}

/** Sends each operation to the library that models its receiver. */
export const LIBRARIES: Libraries = {
  isKnownPackage,
  resolve: externalValue,
  attribute,
  item,
  method,
  call: callExternal,
  callObject: callNetwork,
  declareOption,
};
