/** 0, 1, … up to but not including `count`. */
export function countTo(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let at = 0; at < count; at++) indices[at] = at;
  return indices;
}

export function rowsWhere(rowCount: number, isWanted: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (isWanted(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** The values at `rows`, which must be no more than there are values. */
export function pick<T extends Float64Array | Int32Array | Int8Array>(values: T, rows: Int32Array): T {
  const picked = values.slice(0, rows.length) as T;
  for (let at = 0; at < rows.length; at++) picked[at] = values[rows[at]];
  return picked;
}

export const pairCount = (items: number): number => (items * (items - 1)) / 2;
