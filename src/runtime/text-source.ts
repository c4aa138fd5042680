import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '../core/errors';
import { checkBytes, MAX_FILE_BYTES } from '../formats/table/limits';
import type { TextSource } from '../formats/table/reading';
import { decoderFor } from './encodings';

/** Small enough that a chunk's cells are collected young, which is several times cheaper. */
const CHUNK_BYTES = 1 << 16;

function* chunksOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Streams a text file of `size` bytes, unpacking it where its name ends in `.gz` or `.zip`. */
export function textSource(path: string, size: number, encoding = 'utf-8'): TextSource {
  return async function* () {
    const unzipped = /\.zip$/i.test(path)
      ? await (await import('./zipped-table')).zippedTable(path, size)
      : undefined;
    const file = unzipped
      ? Readable.from(chunksOf(unzipped))
      : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    const gunzip = /\.gz$/i.test(path) ? createGunzip({ chunkSize: CHUNK_BYTES }) : undefined;
    // The pipeline's errors reach the loop below.
    const stream: Readable = gunzip ? pipeline(file, gunzip, () => undefined) : file;
    let byteCount = 0;
    let heldReturn = '';
    try {
      const decode = await decoderFor(encoding);
      for await (const bytes of stream as AsyncIterable<Buffer>) {
        byteCount += bytes.length;
        checkBytes(byteCount, MAX_FILE_BYTES, 'The decompressed file');
        const text = heldReturn + decode(bytes);
        heldReturn = text.endsWith('\r') ? '\r' : '';
        const share = (gunzip ? gunzip.bytesWritten : byteCount) / (unzipped?.length ?? size);
        yield { text: heldReturn ? text.slice(0, -1) : text, share };
      }
      yield { text: `${heldReturn}${decode()}\n`, share: 1 };
    } catch (error) {
      throw explain(error);
    } finally {
      stream.destroy();
    }
  };
}

function explain(error: unknown): unknown {
  const { code = '', message } = error as NodeJS.ErrnoException;

  return code.startsWith('Z_') ? new InputError(`The gzip file is damaged: ${message}.`) : error;
}
