import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { InputError } from '../core/errors';
import type { ByteSource } from '../formats/pickle/byte-source';

/** Keeps a file open while `work` fetches pieces of it. */
export async function withFileSource<T>(path: string, work: (source: ByteSource) => Promise<T>): Promise<T> {
  const file = await open(path);
  const copy: ByteSource['copy'] = (start, target) => {
    for (let filled = 0; filled < target.length;) {
      const count = readSync(file.fd, target, filled, target.length - filled, start + filled);
      if (count === 0) throw new InputError('The file changed while it was being read.');
      filled += count;
    }
  };
  try {
    return await work({ length: (await file.stat()).size, copy });
  } finally {
    await file.close();
  }
}
