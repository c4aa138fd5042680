// CatBoost knows a category by the low half of its CityHash64, in that hash's first version (1.0).
// Later versions, which libraries implement, give other values.

const K0 = 0xc3a5c85c97cb3127n;
const K1 = 0xb492b66fbe98f273n;
const K2 = 0x9ae16a3b2f90404fn;
const K3 = 0xc949d7c7509e6557n;
const PAIR_MULTIPLIER = 0x9ddfea08eb382d69n;

const wrap = (value: bigint) => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: number) =>
  wrap((wrap(value) >> BigInt(bits)) | (value << BigInt(64 - bits)));
const mix = (value: bigint) => wrap(value) ^ (wrap(value) >> 47n);

function hashPair(first: bigint, second: bigint): bigint {
  const inner = mix((first ^ second) * PAIR_MULTIPLIER);
  return wrap(mix((second ^ inner) * PAIR_MULTIPLIER) * PAIR_MULTIPLIER);
}

function cityHash64(bytes: Uint8Array): bigint {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = bytes.length;
  const length = BigInt(size);
  const word = (at: number) => view.getBigUint64(at, true);
  const halfWord = (at: number) => BigInt(view.getUint32(at, true));

  /** Folds the 32 bytes at `at` into two seeds. */
  function fold(at: number, first: bigint, second: bigint): [bigint, bigint] {
    const start = first + word(at);
    const sum = start + word(at + 8) + word(at + 16);
    return [
      wrap(sum + word(at + 24)),
      wrap(rotate(second + start + word(at + 24), 21) + rotate(sum, 44) + start),
    ];
  }

  if (size === 0) return K2;
  if (size < 4) {
    const [low, high] = [bytes[0] + (bytes[size >> 1] << 8), size + (bytes[size - 1] << 2)];
    return mix((BigInt(low) * K2) ^ (BigInt(high) * K3)) * K2;
  }
  if (size <= 8) return hashPair(length + (halfWord(0) << 3n), halfWord(size - 4));
  if (size <= 16) return hashPair(word(0), rotate(word(size - 8) + length, size)) ^ word(size - 8);
  if (size <= 32) {
    const [a, b, c, d] = [word(0) * K1, word(8), word(size - 8) * K2, word(size - 16) * K0];
    return hashPair(rotate(a - b, 43) + rotate(c, 30) + d, a + rotate(b ^ K3, 20) - c + length);
  }
  if (size <= 64) {
    const half = (start: bigint, at: number, extra: bigint) => {
      const sum = start + word(at + 8) + word(at + 16);
      return [
        sum + extra,
        rotate(start + extra, 52) + rotate(sum, 31) + rotate(start, 37) + rotate(start + word(at + 8), 7),
      ];
    };
    const front = half(word(0) + (length + word(size - 16)) * K0, 0, word(24));
    const back = half(word(16) + word(size - 32), size - 32, word(size - 8));
    return mix(mix((front[0] + back[1]) * K2 + (back[0] + front[1]) * K0) * K0 + front[1]) * K2;
  }

  let v = fold(size - 64, length, word(size - 16) ^ K1);
  let w = fold(size - 32, length * K1, K0);
  let z = (word(size - 56) ^ K0) + mix(v[1]) * K1;
  let x = rotate(z + word(0), 39) * K1;
  let y = rotate(word(size - 16) ^ K1, 33) * K1;
  for (let at = 0; at + 64 < size; at += 64) {
    x = (rotate(x + y + v[0] + word(at + 16), 37) * K1) ^ w[1];
    y = (rotate(y + v[1] + word(at + 48), 42) * K1) ^ v[0];
    z = rotate(z ^ w[0], 33);
    v = fold(at, v[1] * K1, x + w[0]);
    w = fold(at + 32, z + w[1], y);
    [x, z] = [z, x];
  }
  return hashPair(hashPair(v[0], w[0]) + mix(y) * K1 + z, hashPair(v[1], w[1]) + x);
}

/** Signed, as in the model's splits. */
export const categoryHash = (text: string): number =>
  Number(BigInt.asIntN(32, cityHash64(new TextEncoder().encode(text))));
