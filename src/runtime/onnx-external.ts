import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, resolve } from 'node:path';
import { InputError } from '../core/errors';
import type { ExternalReader } from '../formats/onnx/external-data';
import { readBytes } from './files';
import { isInside } from './workspace-files';

/** Reads a model's side files, from its own folder only and at most `budget` bytes in all. */
export function externalReader(modelPath: string, budget: number): ExternalReader {
  return async (location, offset, length) => {
    const refusal = (cause: string) =>
      new InputError(`The model keeps weights in "${location}", which ${cause}.`);
    const folder = await realpath(dirname(modelPath));
    // Checked before links are followed too, so that a network path is never contacted.
    if (isAbsolute(location) || !isInside(folder, resolve(folder, location)))
      throw refusal("is outside the model's folder");
    const path = await realpath(resolve(folder, location)).catch(() => Promise.reject(refusal('is missing')));
    if (!isInside(folder, path)) throw refusal("is a link to a file outside the model's folder");

    const file = await stat(path);
    if (!file.isFile()) throw refusal('is not a file');
    const size = length ?? file.size - offset;
    if (
      ![offset, size].every((count) => Number.isInteger(count) && count >= 0) ||
      offset + size > file.size
    ) {
      throw refusal('is shorter than the model says');
    }
    if ((budget -= size) < 0) throw refusal('takes it past the limit of 1 GB');
    return readBytes(path, size, offset);
  };
}
