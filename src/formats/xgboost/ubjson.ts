import { InputError } from '../../core/errors';
import { corrupt } from '../booster/validate';

const MAX_NESTING = 64;

type NumberType = readonly [size: number, read: (view: DataView, at: number) => number];

const NUMBER_TYPES: Partial<Record<string, NumberType>> = {
  i: [1, (view, at) => view.getInt8(at)],
  U: [1, (view, at) => view.getUint8(at)],
  I: [2, (view, at) => view.getInt16(at)],
  l: [4, (view, at) => view.getInt32(at)],
  L: [8, (view, at) => view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4)],
  d: [4, (view, at) => view.getFloat32(at)],
  D: [8, (view, at) => view.getFloat64(at)],
};

/** An object whose first key starts with its length's type, where JSON has a quote. */
export const isUbjson = (bytes: Uint8Array): boolean =>
  bytes[0] === 0x7b && String.fromCharCode(bytes[1]) in NUMBER_TYPES;

/** The part of Universal Binary JSON that XGBoost writes. */
export function parseUbjson(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder();
  let position = 0;

  /** Steps over `size` bytes and returns where they start. */
  function take(size: number): number {
    if (!(Number.isInteger(size) && size >= 0 && position + size <= bytes.length))
      throw corrupt('it is cut short');
    return (position += size) - size;
  }
  const marker = () => String.fromCharCode(bytes[take(1)]);
  const skip = (wanted: string) => bytes[position] === wanted.charCodeAt(0) && marker() === wanted;

  function numberType(type: string): NumberType {
    const found = NUMBER_TYPES[type];
    if (!found) throw corrupt(`byte ${position - 1} is not UBJSON`);
    return found;
  }
  function number(type = marker()): number {
    const [size, read] = numberType(type);
    return read(view, take(size));
  }
  const text = () => decoder.decode(bytes.subarray(take(number()), position));

  function array(depth: number): unknown[] {
    const items: unknown[] = [];
    if (skip('$')) {
      const [size, read] = numberType(marker());
      if (!skip('#')) throw corrupt('a typed list has no length');
      for (let at = take(number() * size); at < position; at += size) items.push(read(view, at));
    } else if (skip('#')) {
      for (let left = number(); left > 0; left--) items.push(value(depth));
    } else {
      while (!skip(']')) items.push(value(depth));
    }
    return items;
  }

  function value(depth: number): unknown {
    if (depth > MAX_NESTING)
      throw new InputError(`The model is nested more than ${MAX_NESTING} levels deep.`);
    const type = marker();
    if (type === 'S') return text();
    if (type === 'T' || type === 'F') return type === 'T';
    if (type === 'Z') return null;
    if (type === '[') return array(depth + 1);
    if (type !== '{') return number(type);
    const entries: [string, unknown][] = [];
    while (!skip('}')) entries.push([text(), value(depth + 1)]);
    return Object.fromEntries(entries);
  }

  return value(0);
}
