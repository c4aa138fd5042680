// Which files take more than a few seconds or too much memory, and so wait for a click.
import { HEAD_BYTES } from '../../formats/model-format';
import { startsAsPickle } from '../../formats/pickle/signatures';
import type { Audit } from '../../protocol/audit';
import { filesOf } from '../../protocol/audit-files';
import { fileState, readBytes } from '../../runtime/files';

const LARGE_BYTES = 64 * 2 ** 20;
/** A model's plain pickle is mostly arrays, which need no parsing. A default forest's takes 100 to 220 MB. */
const LARGE_PICKLE_BYTES = 256 * 2 ** 20;

const bytesOf = async (path: string) => (await fileState(path))?.bytes ?? 0;

export async function isLargeModel(path: string): Promise<boolean> {
  const bytes = await bytesOf(path);
  if (bytes <= LARGE_BYTES) return false;
  // A folder, or a file that cannot be read, is no pickle.
  const isPickle = await readBytes(path, HEAD_BYTES).then(startsAsPickle, () => false);
  return !isPickle || bytes > LARGE_PICKLE_BYTES;
}

export async function needsLargeFile(audit: Audit): Promise<boolean> {
  const isLarge = async (path: string) =>
    path === audit.model ? isLargeModel(path) : (await bytesOf(path)) > LARGE_BYTES;
  return (await Promise.all(filesOf(audit).map(isLarge))).includes(true);
}
