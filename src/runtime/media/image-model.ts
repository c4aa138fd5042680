import { LRUCache } from 'lru-cache';
import type { NetworkSettings } from '../../config/networks';
import { InputError } from '../../core/errors';
import { logitsOf } from '../../core/images/input';
import type { Model } from '../../core/model/model';
import { classifierModel } from '../../core/neural/classifier';
import { cellAt, type Table } from '../../core/table/table';
import { fileStamps, fileState } from '../files';
import { imageReader } from './image-reader';
import type { Network } from './network';

const REMEMBERED_BYTES = 64 * 2 ** 20;
const BYTES_PER_ENTRY = 400;

/** So that a wrong path shows at once, and not after minutes of scoring. */
async function requireFiles({ rowCount, columns: [column] }: Table): Promise<void> {
  const cells = new Set(Array.from({ length: rowCount }, (_, row) => cellAt(column, row)));
  const paths = [...cells].filter((cell) => typeof cell === 'string');
  const stamps = await fileStamps(paths);
  const missing = paths.filter((_, at) => stamps[at] === undefined);
  if (missing.length === 0) return;
  const which =
    missing.length === 1
      ? 'an image that is not there:'
      : `${missing.length} images that are not there, such as`;
  throw new InputError(
    `"${column.name}" names ${which} ${missing[0]}. Paths are relative to the table's folder.`,
  );
}

/** It remembers each file's logits, so that another threshold or label does not score every image again. */
export async function imageModel(network: Network, settings: NetworkSettings): Promise<Model> {
  const { head, read } = await imageReader(network, settings);
  const known = new LRUCache<string, Float32Array>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: ({ byteLength }) => byteLength + BYTES_PER_ENTRY,
  });
  // One at a time: batches gain little on a CPU, and pictures may differ in shape.
  const model = classifierModel('image', head, 1, async ([path]) => {
    const key = JSON.stringify([path, (await fileState(path))?.stamp]);
    if (known.has(key)) return known.get(key)!;
    const input = await read(path);
    const logits = await logitsOf(input, input.tensor.data);
    known.set(key, logits);
    return logits;
  });
  return {
    ...model,
    async predict(rows, job) {
      await requireFiles(rows);
      return model.predict(rows, job);
    },
  };
}
