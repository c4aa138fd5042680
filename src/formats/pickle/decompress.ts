import { createUnzip } from 'node:zlib';
import lz4 from 'lz4js';
import { decompress as decompressLzma } from 'lzma1';
import Bunzip from 'seek-bzip';
import { XzReadableStream } from 'xz-decompress';
import { InputError, messageOf } from '../../core/errors';
import { NotAModel } from '../not-a-model';
import { ByteReader } from './byte-reader';
import { sourceOfChunks } from './byte-source';
import { corrupt, MAX_MODEL_BYTES, tooLarge } from './limits';
import { startsAsPickle, type Compression } from './signatures';

type Decoder = (bytes: Uint8Array, emit: (chunk: Uint8Array) => void, limit: number) => void | Promise<void>;

const CHUNK_BYTES = 1 << 20;

const inflate: Decoder = async (bytes, emit) => {
  for await (const chunk of createUnzip({ chunkSize: CHUNK_BYTES }).end(bytes)) emit(chunk as Buffer);
};

const unxz: Decoder = async (bytes, emit) => {
  for await (const chunk of new XzReadableStream(new Blob([bytes]).stream())) emit(chunk.slice());
};

const bunzip: Decoder = (bytes, emit) => {
  const reader = new ByteReader(sourceOfChunks([bytes]));
  const chunk = new Uint8Array(CHUNK_BYTES);
  let filled = 0;
  const flush = () => {
    emit(chunk.slice(0, filled));
    filled = 0;
  };
  const input = {
    readByte: () => reader.unsigned(1),
    read: (target: Buffer, offset: number, length: number) => reader.take(length).copy(target, offset),
    eof: () => false,
  };
  Bunzip.decode(input, {
    writeByte(byte) {
      chunk[filled++] = byte;
      if (filled === chunk.length) flush();
    },
  });
  flush();
};

/** This decoder is slow and cannot stream, so it gets a lower limit. */
const MAX_LZMA_BYTES = 250_000_000;
const LZMA_SIZE_OFFSET = 5;

const unlzma: Decoder = (bytes, emit, limit) => {
  // Python leaves the header's size open and writes an end mark. A size makes the decoder stop there too.
  const most = Math.min(limit, MAX_LZMA_BYTES);
  const bounded = Buffer.from(bytes);
  bounded.writeBigUInt64LE(BigInt(most + 1), LZMA_SIZE_OFFSET);
  const output = decompressLzma(bounded);
  // It reads on past the end of its input, so these two look alike.
  if (output.length > most) throw tooLarge('Unless it is corrupt, the decompressed file', most);
  emit(output);
};

const LZ4 = { blockChecksum: 0x10, contentSize: 0x08, stored: 2 ** 31, history: 1 << 16, maxBlock: 1 << 22 };

/** The library's own walk over a frame trusts the block sizes and has no limit, so it gets single blocks. */
const unlz4: Decoder = (bytes, emit) => {
  const reader = new ByteReader(sourceOfChunks([bytes]));
  const flags = reader.take(7)[4];
  if (flags & LZ4.contentSize) reader.take(8);
  const window = new Uint8Array(LZ4.history + LZ4.maxBlock);
  for (let size = reader.unsigned(4); size !== 0; size = reader.unsigned(4)) {
    const block = reader.take(size % LZ4.stored);
    let end = LZ4.history + block.length;
    if (size >= LZ4.stored) window.set(block, LZ4.history);
    else end = lz4.decompressBlock(block, window, 0, block.length, LZ4.history);
    if (!(end <= window.length)) throw corrupt('an lz4 block is too long');
    emit(window.slice(LZ4.history, end));
    window.copyWithin(0, end - LZ4.history, end);
    if (flags & LZ4.blockChecksum) reader.take(4);
  }
};

const DECODERS: Record<Compression, Decoder> = {
  zlib: inflate,
  gzip: inflate,
  bzip2: bunzip,
  xz: unxz,
  lzma: unlzma,
  lz4: unlz4,
};

/** Stops as soon as the content is over `limit`, or turns out to be no pickle. */
export async function decompressPickle(bytes: Uint8Array, compression: Compression, limit = MAX_MODEL_BYTES) {
  const chunks: Uint8Array[] = [];
  let total = 0;
  const emit = (chunk: Uint8Array) => {
    if (total === 0 && !startsAsPickle(chunk))
      throw new NotAModel(`This ${compression} file holds no pickle.`);
    total += chunk.length;
    if (total > limit) throw tooLarge('Once decompressed, the file', limit);
    chunks.push(chunk);
  };
  try {
    await DECODERS[compression](bytes, emit, limit);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : corrupt(`its ${compression} data is broken (${messageOf(error)})`);
  }
  return sourceOfChunks(chunks);
}
