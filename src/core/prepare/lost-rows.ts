import { allocateCodes, type Column, type Table } from '../table/table';
import type { Recipe } from './recipe';
import { replay, type Replayed } from './replay';
import type { ScriptReading } from './replayer';

function withEmptyRow({ rowCount, columns }: Table): Table {
  const lengthened = (column: Column): Column => {
    if (column.kind === 'numeric') {
      const values = new Float64Array(rowCount + 1).fill(NaN);
      values.set(column.values);
      return { ...column, values };
    }
    const codes = allocateCodes(rowCount + 1, column.levels.length).fill(-1);
    codes.set(column.codes);
    return { ...column, codes };
  };
  return { rowCount: rowCount + 1, columns: columns.map(lengthened) };
}

/**
 * `lostRows` says that we left out empty rows which pandas keeps. Unless the script drops them too, its
 * split shuffled more rows than we have, and ours would wrongly pass training rows for held-out ones.
 */
export function replayOnFile(
  recipe: Recipe,
  table: Table,
  lostRows = false,
  reading?: ScriptReading,
): Replayed {
  const replayed = replay(recipe, table, table, reading);
  if (!lostRows || !replayed.heldOut) return replayed;
  const longer = withEmptyRow(table);
  const texts = withEmptyRow({ ...table, columns: [...(reading?.written?.values() ?? [])] }).columns;
  const written = new Map(texts.map((column) => [column.name, column]));
  const padded = replay(recipe, longer, longer, { ...reading, written }).heldOut;
  if (padded?.length === replayed.heldOut.length && padded.every((row, at) => row === replayed.heldOut![at]))
    return replayed;
  return {
    ...replayed,
    heldOut: undefined,
    training: (isClasses) => ({
      ...replayed.training(isClasses),
      rows: replayed.rows,
      isOrdered: false,
      mayBeFewer: true,
      mayBeMore: true,
    }),
    heldOutUnknown: 'the file has empty rows or totals, which the script keeps',
  };
}
