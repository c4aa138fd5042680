import * as z from 'zod';
import { InputError, messageOf } from '../../core/errors';

export const MAX_INPUTS = 100_000;
export const MAX_CLASSES = 10_000;
/** Below the longest string that JavaScript can hold. */
const MAX_JSON_BYTES = 500 * 2 ** 20;

export function parseJson(bytes: Uint8Array, repair = (text: string) => text): unknown {
  if (bytes.length > MAX_JSON_BYTES)
    throw new InputError('The model is larger than 500 MB, the limit for JSON.');
  try {
    return JSON.parse(repair(new TextDecoder().decode(bytes)));
  } catch (error) {
    throw new InputError(`The model is cut short or is not valid JSON: ${messageOf(error)}.`);
  }
}

/** Checks a long list without copying it. */
export const numberList = z.custom<ArrayLike<number> & Iterable<number>>(
  (list) =>
    ArrayBuffer.isView(list) || (Array.isArray(list) && list.every((item) => typeof item === 'number')),
  'expected a list of numbers',
);

export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown, library: string) {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  throw new InputError(`This is not a valid ${library} model: ${path.join('.') || 'top level'}: ${message}.`);
}

export const corrupt = (cause: string) => new InputError(`The model is corrupt: ${cause}.`);
