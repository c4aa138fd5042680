// JSON whose typed arrays lie beside it as bytes: the arrays, each at a multiple of 8, then the JSON, then its length.
import { readFile, writeFile } from 'node:fs/promises';
import { InputError } from '../core/errors';
import { remember } from '../core/maps';

const TYPES = { float64: Float64Array, int32: Int32Array, int16: Int16Array, int8: Int8Array };
const LENGTH_BYTES = 4;

interface Place {
  readonly packed: keyof typeof TYPES;
  readonly offset: number;
  readonly length: number;
}

/** Python's `None` becomes an absent key. `revive` then sees each object. */
export async function readPacked(path: string, revive = (value: object) => value): Promise<unknown> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`The file cannot be read (${error.code}).`);
  });
  // An array that several places name stays one array.
  const arrays = new Map<string, object>();
  try {
    const end = bytes.length - LENGTH_BYTES;
    return JSON.parse(bytes.toString('utf8', end - bytes.readUInt32LE(end), end), (_, value: unknown) => {
      if (typeof value !== 'object' || value === null) return value ?? undefined;
      if (!('packed' in value)) return revive(value);
      const { packed, offset, length } = value as Place;
      return remember(
        arrays,
        `${offset} ${length}`,
        () => new TYPES[packed](bytes.buffer, bytes.byteOffset + offset, length),
      );
    });
  } catch {
    throw new InputError('The file is damaged.');
  }
}

export function writePacked(path: string, content: object): Promise<void> {
  const parts: Uint8Array[] = [];
  let offset = 0;
  const json = JSON.stringify(content, (_, value: unknown) => {
    const [packed] = Object.entries(TYPES).find(([, type]) => value instanceof type) ?? [];
    if (packed === undefined) return value;
    const { buffer, byteOffset, byteLength, length } = value as Float64Array;
    const [place, padding] = [{ packed, offset, length }, new Uint8Array(-byteLength & 7)];
    parts.push(new Uint8Array(buffer, byteOffset, byteLength), padding);
    offset += byteLength + padding.length;
    return place;
  });
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(Buffer.byteLength(json));
  return writeFile(path, [...parts, json, length], { flush: true });
}
