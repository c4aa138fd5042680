const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** Each value in single precision, as bits that sort as the values do. */
function sortKeys(values: Float64Array, rows: Int32Array): Int32Array {
  const singles = new Float32Array(rows.length);
  // Adding 0 turns −0 into 0.
  for (let at = 0; at < rows.length; at++) singles[at] = Math.fround(values[rows[at]]) + 0;
  const keys = new Int32Array(singles.buffer);
  for (let at = 0; at < keys.length; at++) keys[at] ^= (keys[at] >> 31) | 0x80000000;
  return keys;
}

/**
 * Sorts `rows` by their values, none NaN, reusing its memory. A sort with a comparator would be most of an
 * audit's time, so this is a radix sort in single precision that compares only what that leaves tied.
 */
export function orderBy(values: Float64Array, rows: Int32Array): Int32Array {
  let keys = sortKeys(values, rows);
  let [spareKeys, spareRows]: Int32Array[] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const starts = new Int32Array(DIGIT_MASK + 2);
    for (let at = 0; at < keys.length; at++) starts[((keys[at] >>> shift) & DIGIT_MASK) + 1]++;
    for (let digit = 1; digit <= DIGIT_MASK; digit++) starts[digit] += starts[digit - 1];
    for (let at = 0; at < keys.length; at++) {
      const to = starts[(keys[at] >>> shift) & DIGIT_MASK]++;
      spareKeys[to] = keys[at];
      spareRows[to] = rows[at];
    }
    [keys, spareKeys, rows, spareRows] = [spareKeys, keys, spareRows, rows];
  }
  for (let start = 0, end = 1; start < keys.length; start = end++) {
    let isSorted = true;
    for (; end < keys.length && keys[end] === keys[start]; end++)
      isSorted &&= values[rows[end - 1]] <= values[rows[end]];
    if (!isSorted) rows.subarray(start, end).sort((a, b) => values[a] - values[b]);
  }
  return rows;
}
