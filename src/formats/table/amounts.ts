import { mapColumn } from '../../core/table/build';
import type { Column } from '../../core/table/table';
import { fittingMarks, readCell } from './numbers';

const UNIT = /[%％\p{Sc}]/gu;

/** Marks a column that was written in percent, and now holds fractions. */
export type MaybePercent = Column & { readonly wasPercent?: boolean };

/** A column of cells such as `62.5%` or `$62,500` as numbers, the first as 0.625. Any other column stays as it is. */
export function amountsIn(column: Column): MaybePercent {
  if (column.kind === 'numeric') return column;
  const bare = (text: string) => text.replace(UNIT, '').trim();
  const units = new Set(column.levels.flatMap((text) => text.match(UNIT) ?? []));
  const mark = units.size === 1 ? fittingMarks(column.levels.map(bare)).at(0) : undefined;
  if (!mark) return column;
  const wasPercent = units.has('%') || units.has('％');
  const amountOf = (text: string) => {
    const value = readCell(bare(text), mark)!;
    return wasPercent && text.match(UNIT) ? fromPercent(value) : value;
  };
  return { ...mapColumn(column, (cell) => (typeof cell === 'string' ? amountOf(cell) : cell)), wasPercent };
}

/** Division alone would leave 57.3% just off 0.573, and so on the wrong side of that threshold. */
export const fromPercent = (value: number): number => Number((value / 100).toPrecision(15));
