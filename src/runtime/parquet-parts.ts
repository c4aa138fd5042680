import { existsSync } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { InputError } from '../core/errors';
import type { ParquetPart } from '../formats/parquet/read-parquet';
import { formatOfName } from '../formats/table/options';

/** Hidden files, and Spark's such as `_temporary`, but not a partition on a column named `_id`. */
const BOOKKEEPING = /(^|\/)(\.|_[^=/]*(\/|$))/;

async function readRange(path: string, start: number, end: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(end - start);
  const file = await open(path);
  await file.read(bytes, 0, bytes.length, start).finally(() => file.close());
  return bytes.buffer;
}

async function randomAccess(path: string): Promise<ParquetPart['file']> {
  const { size } = await stat(path);
  return {
    byteLength: size,
    slice(start, end = size) {
      // Thrown, not rejected: hyparquet starts reads that it may never await.
      if (!(start >= 0 && start <= end && end <= size)) throw new Error('it points past its own end');
      return readRange(path, start, end);
    },
  };
}

/** A file, or the parts in a folder in natural order. */
export async function parquetParts(path: string): Promise<ParquetPart[]> {
  if (!(await stat(path)).isDirectory()) return [{ path: '', file: await randomAccess(path) }];
  if (existsSync(join(path, '_delta_log'))) {
    throw new InputError(
      'This is a Delta table, whose folder also keeps deleted rows. Export it as Parquet.',
    );
  }
  const parts = (await readdir(path, { recursive: true }))
    .map((part) => part.replaceAll(sep, '/'))
    .filter((part) => formatOfName(part) === 'parquet' && !BOOKKEEPING.test(part));
  if (parts.length === 0)
    throw new InputError('This folder has no .parquet files. Name a data file instead.');
  parts.sort(new Intl.Collator('en', { numeric: true }).compare);
  return Promise.all(parts.map(async (part) => ({ path: part, file: await randomAccess(join(path, part)) })));
}
