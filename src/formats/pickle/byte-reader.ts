import { corrupt, MAX_TEXT_BYTES, tooLarge } from './limits';

/** Reads forward through a file, and refuses to go past its end. */
export class ByteReader {
  private readonly buffer: Buffer;
  private position = 0;

  constructor(bytes: Uint8Array) {
    this.buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  rest(): Buffer {
    return this.buffer.subarray(this.position);
  }

  /** Shares the file's memory. */
  take(length: number): Buffer {
    return this.buffer.subarray(this.skip(length), this.position);
  }

  /** Little-endian, of 1, 2, 4 or 8 bytes. */
  unsigned(size: number): number {
    if (size === 8) return this.unsigned(4) + this.unsigned(4) * 2 ** 32;
    return this.buffer.readUIntLE(this.skip(size), size);
  }

  text(length: number): string {
    const start = this.skip(length);
    if (length > MAX_TEXT_BYTES) throw tooLarge('A text in the file', MAX_TEXT_BYTES);
    return this.buffer.toString('utf8', start, this.position);
  }

  line(): string {
    const line = this.text(this.buffer.indexOf('\n', this.position) - this.position);
    this.skip(1);
    return line;
  }

  /** Returns where it was. */
  private skip(length: number): number {
    const start = this.position;
    if (!(length >= 0 && start + length <= this.buffer.length)) throw corrupt('it ends too early');
    this.position += length;
    return start;
  }
}
