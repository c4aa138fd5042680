import { remember } from '../maps';
import { protectedKindOfName } from '../roles/protected';
import { columnOf } from '../table/build';
import { cellAt, type Cell, type Column } from '../table/table';
import { ranksOf } from './dependence';
import { joinByValues } from './join';
import { Twins } from './people';
import type { Population } from './populations';
import { copiedRows, eventsOf, type RunEvent } from './recording';
import type { Ties } from './ties';

const MOST_GROUPS = 60;

const mayBeGroups = (column: Column) =>
  column.kind === 'category' &&
  protectedKindOfName(column.name) !== undefined &&
  ranksOf(column).count <= MOST_GROUPS;

/**
 * Columns that people gain during the run: those of the tables that are merged in, even if dropped before the merge,
 * and groups that the script works out. A column is left out if it gives one person two values. `unknown` counts the
 * audited people who were never seen with it.
 */
export function laterColumns(
  events: readonly RunEvent[],
  ties: Ties,
  loaded: readonly Population[],
  audited: Int32Array,
): { column: Column; unknown: number }[] {
  const { table, parts } = ties.population;
  const taken = new Set(['', ...table.columns.map(({ name }) => name)]);
  const merged = new Set<string>();
  const found = new Map<string, (Cell | undefined)[]>();
  for (const { how, frames, at: time } of eventsOf(events, 'rows')) {
    const [frame] = frames;
    const tie = ties.of(frame);
    if (!tie) continue;
    const adopt = (column: Column, rowAt: (at: number) => number) => {
      if (taken.has(column.name)) return;
      const cells = remember(found, column.name, () => new Array<Cell | undefined>(table.rowCount));
      if (how === 'merged') merged.add(column.name);
      const isFirst = new Uint8Array(table.rowCount);
      for (let at = 0; at < copiedRows(frame); at++) {
        const [who, row] = [tie[frame.rows?.[at] ?? at], rowAt(at)];
        if (!ties.twins.isCertain(who)) continue;
        const cell = row < 0 ? NaN : cellAt(column, row);
        if (isFirst[who] && !Object.is(cells[who], cell)) taken.add(column.name);
        if (cells[who] !== undefined) continue;
        cells[who] = cell;
        isFirst[who] = 1;
      }
    };
    // A table that the script builds often gets its columns one by one.
    const isGrowing = parts[0].event.kind === 'rows' && how === 'narrowed';
    for (const column of frame.columns)
      if (how === 'merged' || isGrowing || mayBeGroups(column)) adopt(column, (at) => at);
    if (how !== 'merged' || frame.rows) continue;
    for (const other of loaded) {
      const [{ event }] = other.parts;
      if (event === parts[0].event || event.at > time || other.isSampled) continue;
      const isMergedIn = frame.columns.some(
        ({ name }) => found.has(name) && other.table.columns.some((each) => each.name === name),
      );
      const twins = new Twins(other.table.rowCount);
      const match = isMergedIn ? joinByValues([frame], other.table, twins) : undefined;
      if (match?.every((row) => row < twins.peopleCount))
        for (const column of other.table.columns) adopt(column, (at) => match[at]);
    }
  }
  return [...found].flatMap(([name, cells]) => {
    const unknown = audited.filter((who) => cells[who] === undefined).length;
    // The raw column that a group was worked out from is still there.
    if (taken.has(name) || (unknown > 0 && !merged.has(name))) return [];
    return {
      column: columnOf(
        name,
        Array.from(cells, (cell) => cell ?? NaN),
      ),
      unknown,
    };
  });
}
