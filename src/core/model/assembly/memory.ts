// Memory is a stack: whoever takes a mark frees, by releasing it, all that was allocated since.

const ALIGNMENT: usize = 64;

/** Takes what was read only to have it in the cache, so that the compiler keeps the reads. */
const SINK = memory.data(4);

let top: usize = (__heap_base + ALIGNMENT) & ~(ALIGNMENT - 1);

/** Uninitialised, and padded so that vector loops may run on to the end of a cache line. */
export function allocate(bytes: usize): usize {
  const start = top;
  top = (start + bytes + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  const shortfall = i32(top >> 16) + 1 - memory.size();
  if (top < start || (shortfall > 0 && memory.grow(shortfall + (memory.size() >> 2)) < 0)) unreachable();
  return start;
}

export function mark(): usize {
  return top;
}

export function release(to: usize): void {
  top = to;
}

export function create<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

/** An array that is only an address: it has no length and no bounds checks. */
@unmanaged
export class Span<T> {
  [key: number]: T;

  @inline static of<T>(length: i32): Span<T> {
    return changetype<Span<T>>(allocate(usize(length) * sizeof<T>()));
  }

  @inline static zeroed<T>(length: i32): Span<T> {
    const span = Span.of<T>(length);
    span.clear(length);
    return span;
  }

  /** Clears up to the end of a cache line. For short spans, `memory.fill` costs far more: it is a call. */
  @inline clear(length: i32): void {
    const zero = i64x2.splat(0);
    for (let at = this.address(0), end = this.address(length); at < end; at += ALIGNMENT) {
      v128.store(at, zero);
      v128.store(at, zero, 16);
      v128.store(at, zero, 32);
      v128.store(at, zero, 48);
    }
  }

  /** Reads each cache line, so that they arrive together. WebAssembly has no instruction for this. */
  @inline prefetch(length: i32): void {
    let bits = 0;
    for (let at = this.address(0), end = this.address(length); at < end; at += ALIGNMENT)
      bits |= load<i32>(at);
    store<i32>(SINK, bits);
  }

  @inline address(index: i32): usize {
    return changetype<usize>(this) + usize(index) * sizeof<T>();
  }

  @inline from(index: i32): Span<T> {
    return changetype<Span<T>>(this.address(index));
  }

  @inline @operator('[]') get(index: i32): T {
    return load<T>(this.address(index));
  }

  @inline @operator('[]=') set(index: i32, value: T): void {
    store<T>(this.address(index), value);
  }

  @inline add(index: i32, value: T): void {
    store<T>(this.address(index), load<T>(this.address(index)) + value);
  }

  @inline vector(index: i32): v128 {
    return v128.load(this.address(index));
  }

  @inline setVector(index: i32, value: v128): void {
    v128.store(this.address(index), value);
  }

  @inline copy(source: Span<T>, length: i32): void {
    memory.copy(this.address(0), source.address(0), usize(length) * sizeof<T>());
  }
}
