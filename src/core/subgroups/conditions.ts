import type { CoarseColumn } from '../table/coarse';
import type { Column } from '../table/table';

/** A run of one column's bins, ends included. */
export interface BinRun {
  readonly column: CoarseColumn;
  readonly first: number;
  readonly last: number;
}

/** The same in the data's own terms: one value (null is missing), or numbers from `from` to under `under`. */
export type Stretch =
  | { readonly column: string; readonly is: string | number | null }
  | { readonly column: string; readonly from?: number; readonly under?: number };

/** `source` is the column before binning, which tells whether the run holds just one of them. */
export function conditionOf({ column, first, last }: BinRun, source: Column): Stretch {
  const { name, edges, labels, codes } = column;
  if (first === 0 || !edges || source.kind !== 'numeric')
    return { column: name, is: labels?.[first - 1] ?? null };
  const { values } = source;
  const isIn = (row: number) => codes[row] >= first && codes[row] <= last;
  const one = values.find((_, row) => isIn(row))!;
  if (values.every((value, row) => value === one || !isIn(row))) return { column: name, is: one };
  return { column: name, from: edges[first - 2], under: edges[last - 1] };
}

/** Those of `rows` that meet every run. */
export function rowsMeeting(runs: readonly BinRun[], rows: Int32Array): Int32Array {
  return runs.reduce((left, { column: { codes }, first, last }) => {
    const met = new Int32Array(left.length);
    let count = 0;
    for (let at = 0; at < left.length; at++) {
      met[count] = left[at];
      count += Number(codes[left[at]] >= first) & Number(codes[left[at]] <= last);
    }
    return met.subarray(0, count);
  }, rows);
}
