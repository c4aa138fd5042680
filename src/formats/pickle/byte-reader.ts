import { Span, type ByteSource } from './byte-source';
import { corrupt, MAX_TEXT_BYTES, tooLarge } from './limits';

const WINDOW_BYTES = 1 << 15;
const MAX_LINE_BYTES = 1024;

/** Reads forward through a file, and refuses to go past its end. */
export class ByteReader {
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;
  private position = 0;

  constructor(private readonly source: ByteSource) {}

  /** Up to `length` bytes, without moving on. */
  peek(length: number): Buffer {
    const bytes = this.take(Math.min(length, this.source.length - this.position));
    this.position -= bytes.length;
    return bytes;
  }

  take(length: number): Buffer {
    const start = this.advance(length);
    return this.window.subarray(start, start + length);
  }

  /** Passes over bytes that may be large, and fetches them only if they are small. */
  defer(length: number): Uint8Array | Span {
    if (length < WINDOW_BYTES) return this.take(length);
    return new Span(this.source, this.skip(length), length);
  }

  /** Little-endian, of 1, 2, 4 or 8 bytes. */
  unsigned(size: number): number {
    if (size === 8) return this.unsigned(4) + this.unsigned(4) * 2 ** 32;
    const start = this.advance(size);
    return size === 1 ? this.window[start] : this.window.readUIntLE(start, size);
  }

  text(length: number): string {
    if (length > MAX_TEXT_BYTES && length <= this.source.length)
      throw tooLarge('A text in the file', MAX_TEXT_BYTES);
    const start = this.advance(length);
    return this.window.toString('utf8', start, start + length);
  }

  line(): string {
    const line = this.text(this.peek(MAX_LINE_BYTES).indexOf('\n'));
    this.skip(1);
    return line;
  }

  /** Returns where it was. */
  private skip(length: number): number {
    const start = this.position;
    if (!(length >= 0 && start + length <= this.source.length)) throw corrupt('it ends too early');
    this.position += length;
    return start;
  }

  /** Returns where the bytes passed lie in the window. Earlier windows stay valid for those who hold them. */
  private advance(length: number): number {
    const start = this.skip(length);
    if (start + length > this.windowStart + this.window.length) {
      this.window = Buffer.alloc(Math.min(Math.max(length, WINDOW_BYTES), this.source.length - start));
      this.windowStart = start;
      this.source.copy(start, this.window);
    }
    return start - this.windowStart;
  }
}
