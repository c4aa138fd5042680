import { NotAModel } from '../not-a-model';
import { decompressPickle } from './decompress';
import { compressionOf, startsAsPickle, startsAsZip } from './signatures';
import { readSkops } from './skops';
import { unpickle } from './unpickle';
import type { PyValue } from './values';

/** Each value that was dumped to a pickle, joblib or skops file, as inert records. */
export async function readPythonObjects(bytes: Uint8Array): Promise<PyValue[]> {
  if (startsAsPickle(bytes)) return unpickle(bytes);
  if (startsAsZip(bytes)) return [readSkops(bytes)];
  const compression = compressionOf(bytes);
  if (!compression) throw new NotAModel('This is no pickle (protocol 2 to 5), joblib or skops file.');
  return unpickle(await decompressPickle(bytes, compression));
}
