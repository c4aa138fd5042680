import { NotAModel } from '../not-a-model';
import { ByteReader } from './byte-reader';
import type { ByteSource } from './byte-source';
import { decompressPickle } from './decompress';
import { compressionOf, startsAsPickle, startsAsZip } from './signatures';
import { readSkops } from './skops';
import { unpickle } from './unpickle';
import type { PyValue } from './values';

/** Each value that was dumped to a pickle, joblib or skops file, as inert records. Large arrays stay in `file`. */
export async function readPythonObjects(file: ByteSource): Promise<PyValue[]> {
  const reader = new ByteReader(file);
  const head = reader.peek(8);
  if (startsAsPickle(head)) return unpickle(file);
  if (startsAsZip(head)) return [readSkops(reader.take(file.length))];
  const compression = compressionOf(head);
  if (!compression) throw new NotAModel('This is no pickle (protocol 2 to 5), joblib or skops file.');
  return unpickle(await decompressPickle(reader.take(file.length), compression));
}
