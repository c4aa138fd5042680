/** One row of a text file or a sheet. */
export interface GridRow {
  readonly cells: string[];
  /** Where it starts, from 0. */
  readonly line: number;
  /** Where it ends, if a cell's line breaks take up lines of the file. */
  readonly endLine?: number;
}

export const isBlank = (cell: string): boolean => cell.trim() === '';
export const sameCells = (a: readonly string[], b: readonly string[]): boolean =>
  a.every((cell, at) => cell === (b[at] ?? ''));
export const columnCells = (rows: readonly GridRow[], at: number): string[] =>
  rows.map(({ cells }) => cells[at] ?? '');

export const filledCount = ({ cells }: GridRow) => cells.filter((cell) => !isBlank(cell)).length;

/** The most frequent count; of equally frequent ones, the first. */
export function commonest(counts: readonly number[]): number {
  const times = new Map<number, number>();
  for (const count of counts) times.set(count, (times.get(count) ?? 0) + 1);
  return [...times].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}
