import { InputError } from '../core/errors';
import { fileState, readBytes, writeWhole } from '../runtime/files';

const MARK_WITHIN_BYTES = 1024;

/** Replaces only an earlier output of the same kind, known by a `mark` near its start, so that a slip cannot cost a data file. */
export async function writeOutput(path: string, content: string | Uint8Array, mark: string): Promise<void> {
  const head = (await fileState(path))?.bytes
    ? await readBytes(path, MARK_WITHIN_BYTES).catch(() => new Uint8Array())
    : undefined;
  if (head && !new TextDecoder().decode(head).includes(mark)) {
    throw new InputError(`${path}: Something else is already there. Remove it, or choose another name.`);
  }
  await writeWhole(path, content);
}
