import type { Column } from '../table/table';
import { nameHas, wordSet } from './words';

const IDENTIFYING = wordSet('id uid uuid guid key index idx serial sl slno sno rownumber unnamed');
const NUMBERING = wordSet('no nr num number code');
const FEWEST_ROWS = 30;
/** Files repeat a few of their rows. */
const LEAST_DISTINCT_SHARE = 0.9;

/** Whether a column names its rows: nearly all values differ, and they are texts, or whole numbers that are called an id or count up. */
export function isIdentifier(column: Column): boolean {
  const cells = column.kind === 'category' ? column.codes : column.values;
  if (cells.length < FEWEST_ROWS || new Set(cells).size < LEAST_DISTINCT_SHARE * cells.length) return false;
  if (column.kind === 'category') return true;
  if (!cells.every(Number.isInteger)) return false;
  const rises = cells.every((cell, row) => row === 0 || cell > cells[row - 1]);
  const isCount = rises && cells.at(-1)! - cells[0] === cells.length - 1;
  return isCount || nameHas(column.name, IDENTIFYING) || nameHas(column.name, NUMBERING);
}
