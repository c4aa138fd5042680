// Most of a large model is arrays that are each read once. Leaving them in the file until then, and
// reading them through one buffer, spares the memory and the time of holding the whole file.

/** Bytes that can be fetched piece by piece. Callers stay within `length`. */
export interface ByteSource {
  readonly length: number;
  copy(start: number, target: Uint8Array): void;
}

/** The chunks as if they were joined. */
export function sourceOfChunks(chunks: readonly Uint8Array[]): ByteSource {
  let length = 0;
  const starts = chunks.map((chunk) => (length += chunk.length) - chunk.length);
  // Reading mostly goes forward, so the search starts from the last chunk used.
  let index = 0;
  return {
    length,
    copy(start, target) {
      while (starts[index] > start) index--;
      for (let filled = 0; filled < target.length;) {
        while (starts[index] + chunks[index].length <= start + filled) index++;
        const from = start + filled - starts[index];
        const part = chunks[index].subarray(from, from + target.length - filled);
        target.set(part, filled);
        filled += part.length;
      }
    },
  };
}

/** Memory for one span at a time: each use overwrites the last. */
export class Scratch {
  private bytes = new Uint8Array(0);

  take(length: number): Uint8Array {
    if (length > this.bytes.length) this.bytes = new Uint8Array(Math.ceil(1.25 * length));
    return this.bytes.subarray(0, length);
  }
}

/** A stretch of a source that has not been fetched yet. */
export class Span {
  private fetched?: Uint8Array;

  constructor(
    private readonly source: ByteSource,
    private readonly start: number,
    readonly length: number,
  ) {}

  bytes(): Uint8Array {
    return (this.fetched ??= this.into(new Uint8Array(this.length)));
  }

  into(target: Uint8Array): Uint8Array {
    this.source.copy(this.start, target);
    return target;
  }
}

export const bytesOf = (data: Uint8Array | Span): Uint8Array => (data instanceof Span ? data.bytes() : data);
