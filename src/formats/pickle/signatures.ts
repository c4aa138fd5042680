const COMPRESSION_MAGIC = {
  zlib: [0x78],
  gzip: [0x1f, 0x8b],
  bzip2: [0x42, 0x5a, 0x68],
  xz: [0xfd, 0x37, 0x7a, 0x58, 0x5a],
  lzma: [0x5d, 0x00, 0x00],
  lz4: [0x04, 0x22, 0x4d, 0x18],
};

export type Compression = keyof typeof COMPRESSION_MAGIC;

/** How joblib compressed a file, if it did. */
export function compressionOf(head: Uint8Array): Compression | undefined {
  const compression = (Object.keys(COMPRESSION_MAGIC) as Compression[]).find((name) =>
    COMPRESSION_MAGIC[name].every((byte, at) => head[at] === byte),
  );
  // One byte is a weak mark, so zlib's header checksum must hold too.
  return compression === 'zlib' && (head[0] * 256 + head[1]) % 31 !== 0 ? undefined : compression;
}

/** Protocols 2 to 5 open with the PROTO opcode and their number. */
export const startsAsPickle = (head: Uint8Array): boolean => head[0] === 0x80 && head[1] >= 2 && head[1] <= 5;

export const startsAsZip = (head: Uint8Array): boolean => head[0] === 0x50 && head[1] === 0x4b;
