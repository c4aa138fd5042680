import { quoteList } from '../../core/errors';
import { tidyText } from '../../core/table/cells';
import { cellAt, columnLength, type Column } from '../../core/table/table';
import type { LoadedTable } from './reading';

const TOTAL = /^((grand )?totals?|sum|summe|gesamt|합계|총계|合計|合计|总计):?$/;
const MAX_FOOTER_ROWS = 10;

/** The last row's first cell, if the row is a total or a footnote, and no other row begins so. */
function footerText([first, ...others]: readonly Column[]): string | undefined {
  const last = columnLength(first) - 1;
  if (first.kind === 'numeric' || last < 2 || first.codes[last] < 0) return undefined;
  const text = first.levels[first.codes[last]];
  const isNote =
    others.length > 1 && /\S[ :]+\S/.test(text) && others.every((other) => Number.isNaN(cellAt(other, last)));
  const isFooter = isNote || (others.length > 0 && TOTAL.test(tidyText(text)));
  return isFooter && first.codes.indexOf(first.codes[last]) === last ? text : undefined;
}

function withoutLastRow(column: Column): Column {
  if (column.kind === 'numeric') return { ...column, values: column.values.subarray(0, -1) };
  const [codes, code] = [column.codes.subarray(0, -1), column.codes.at(-1)!];
  // Levels are in order of appearance, so one that only the last row has is the last.
  return {
    ...column,
    codes,
    levels: code < 0 || codes.includes(code) ? column.levels : column.levels.slice(0, -1),
  };
}

/** Takes off the totals and footnotes that a spreadsheet has under its table. */
export function withoutFooter(all: Column[]): { columns: Column[]; notes: string[] } {
  let columns = all;
  const texts: string[] = [];
  for (let text; texts.length < MAX_FOOTER_ROWS && (text = footerText(columns));) {
    texts.unshift(text);
    columns = columns.map(withoutLastRow);
  }
  return { columns, notes: texts.length > 0 ? [`Left out below the table: ${quoteList(texts)}.`] : [] };
}

export function setIndexAside(loaded: LoadedTable): LoadedTable {
  const [index, ...columns] = loaded.table.columns;
  const isIndex =
    columns.length > 0 &&
    index.name === 'Unnamed: 0' &&
    index.kind === 'numeric' &&
    index.values.every(Number.isInteger);
  if (!isIndex) return loaded;
  const notes = [...loaded.notes, 'The unnamed first column was taken for row numbers.'];
  return { ...loaded, table: { ...loaded.table, columns }, notes, index };
}
