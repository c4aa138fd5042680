// skops, MLflow's default for scikit-learn, holds the same objects as a pickle: a zip of a JSON tree and arrays.
import { unzipSync } from 'fflate';
import { InputError, messageOf } from '../../core/errors';
import { Allowance, checkNesting, corrupt, MAX_MODEL_BYTES, MAX_TEXT_BYTES, tooLarge } from './limits';
import { Dtype, NdArray } from './ndarray';
import { readNpy } from './npy';
import { screenedName } from './system-calls';
import { asArray, asList, asNumber, PyObject, type PyValue } from './values';

type Json = Record<string, unknown>;

interface Archive {
  readonly files: Map<string, Uint8Array>;
  readonly allowance: Allowance;
  /** By Python's id: skops writes an object out again at each use. */
  readonly objects: Map<unknown, PyObject>;
}

function unpack(bytes: Uint8Array) {
  let total = 0;
  try {
    const entries = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        total += Math.max(size, originalSize);
        if (total > MAX_MODEL_BYTES) throw tooLarge('Once decompressed, the file');
        if (name === 'schema.json' && originalSize > MAX_TEXT_BYTES) throw tooLarge(name, MAX_TEXT_BYTES);
        return true;
      },
    });
    const schema: unknown = JSON.parse(new TextDecoder().decode(entries['schema.json']));
    return { files: new Map(Object.entries(entries)), schema, total };
  } catch (error) {
    throw error instanceof InputError ? error : corrupt(`it is no skops archive (${messageOf(error)})`);
  }
}

export function readSkops(bytes: Uint8Array): PyValue {
  const { files, schema, total } = unpack(bytes);
  return readNode(schema, { files, allowance: new Allowance(total), objects: new Map() }, 0);
}

function asJson(value: unknown): Json {
  if (typeof value === 'object' && value !== null) return value as Json;
  throw corrupt('its schema lacks a part');
}

function asString(value: unknown): string {
  if (typeof value === 'string') return value;
  throw corrupt('its schema lacks a name');
}

const PYTHON_NUMBERS = new Set(['NaN', 'Infinity', '-Infinity']);

/** Only scalars are saved as JSON text, since containers have nodes of their own. */
function scalar(text: string): PyValue {
  if (PYTHON_NUMBERS.has(text)) return Number(text);
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' ? null : (value as PyValue);
  } catch {
    throw corrupt('its schema holds an invalid value');
  }
}

function readNode(json: unknown, archive: Archive, depth: number): PyValue {
  checkNesting(depth);
  const node = asJson(json);
  const { allowance } = archive;
  const child = (value: unknown) => readNode(value, archive, depth + 1);
  const children = () => Object.values(asJson(node.content)).map(child);
  const type = () => screenedName(asString(node.__module__), asString(node.__class__));
  const file = () => {
    const bytes = archive.files.get(asString(node.file));
    if (!bytes) throw corrupt('the archive lacks one of its parts');
    return bytes;
  };

  switch (node.__loader__) {
    case 'JsonNode':
      return scalar(asString(node.content));
    case 'ListNode':
    case 'TupleNode':
    case 'SetNode':
      return children();
    case 'DictNode':
      // JSON turned every key into text. Readers ask for the few numbered entries either way.
      return new Map(Object.entries(asJson(node.content)).map(([key, value]) => [key, child(value)]));
    case 'DefaultDictNode':
      return child(asJson(node.content).main);
    case 'BytesNode':
    case 'BytearrayNode':
      return file();
    case 'DTypeNode':
      return asArray(child(node.content)).dtype;
    case 'FunctionNode':
    case 'TypeNode':
      return type();
    case 'NdArrayNode': {
      if (node.type === 'json') {
        const shape = asList(child(node.shape)).map(asNumber);
        const items = (children() as unknown[]).flat(Math.max(shape.length - 1, 0)) as PyValue[];
        return new NdArray(allowance).fill({ dtype: new Dtype('O'), shape, fortranOrder: false }, items);
      }
      const array = readNpy(file(), allowance);
      return array.shape.length === 0 && array.dtype.kind !== 'M' ? array.items()[0] : array;
    }
    case 'ObjectNode':
    case 'TreeNode': {
      const known = archive.objects.get(node.__id__);
      if (known) return known;
      const args = node.__reduce__ ? asList(child(asJson(node.__reduce__).args)) : [];
      const object = new PyObject(type(), args, allowance);
      if (node.content) object.state = child(node.content);
      if (node.__id__) archive.objects.set(node.__id__, object);
      return object;
    }
    default:
      return new PyObject(type(), [], allowance);
  }
}
