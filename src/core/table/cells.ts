import type { Cell } from './table';

/** Makes spellings comparable that differ only in letter case, padding or Unicode form. */
export const tidyText = (text: string): string => text.normalize('NFKC').trim().toLowerCase();

// "None" is left out: in real data it is more often an answer ("insurance: None") than a gap.
const MISSING_MARKS = new Set(['', '?', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null', '\\n']);

export const isMissingMark = (text: string): boolean => MISSING_MARKS.has(tidyText(text));

export const isMissing = (cell: Cell): boolean => typeof cell === 'number' && Number.isNaN(cell);

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;

/** The number that a cell stands for: NaN when missing, 0 or 1 for a boolean, undefined for other text. */
export function cellNumber(cell: Cell): number | undefined {
  if (typeof cell === 'number') return cell;
  const text = tidyText(cell);
  if (DECIMAL.test(text)) return Number(text);
  if (text === 'true' || text === 'false') return Number(text === 'true');
  return MISSING_MARKS.has(text) ? NaN : undefined;
}
