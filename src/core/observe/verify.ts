import type { Column, Table } from '../table/table';
import { effectOf, ENOUGH_BITS, isExplainedBy, type Pairs } from './dependence';
import type { Tie, Twins } from './people';
import { copiedRows, type Frame } from './recording';

/** Enough to throw out a wrong tie at once. One that passes is then tested on every row. */
const QUICK_ROWS = 300;
const MOST_COLUMNS_TESTED = 48;
/** The rest of a frame's columns may each be worked out from several raw ones. */
const LEAST_SHARE_EXPLAINED = 0.25;

/** The copied rows that are surely one person, each person once. With `most`, about so many, evenly spread. */
export function pairsOf(frame: Frame, tie: Tie, twins: Twins, most = Infinity): Pairs {
  const count = copiedRows(frame);
  const rowOf = new Map<number, number>();
  for (let at = 0, step = Math.max(1, Math.floor(count / most)); at < count; at += step) {
    const who = tie[frame.rows?.[at] ?? at];
    if (twins.isCertain(who)) rowOf.set(who, at);
  }
  return { at: Int32Array.from(rowOf.values()), people: Int32Array.from(rowOf.keys()) };
}

interface Explained {
  readonly column: Column;
  readonly cause: Column;
}

/** The frame's columns that vary enough to be a test of the tie, and those of them that pass it in every row. */
export function explainColumns(frame: Frame, tie: Tie, twins: Twins, people: Table) {
  const quick = pairsOf(frame, tie, twins, QUICK_ROWS);
  let all: Pairs | undefined;
  const explained: Explained[] = [];
  let tested = 0;
  for (const column of frame.columns) {
    const effect = effectOf(column, quick.at);
    if (effect.bits < ENOUGH_BITS) continue;
    if (++tested > MOST_COLUMNS_TESTED) break;
    const namesake = people.columns.filter(({ name }) => name === column.name);
    const cause = [...namesake, ...people.columns].find((each) => {
      if (!isExplainedBy(effect, each, quick.people)) return false;
      all ??= pairsOf(frame, tie, twins);
      return isExplainedBy(effectOf(column, all.at), each, all.people);
    });
    if (cause) explained.push({ column, cause });
  }
  return { tested: Math.min(tested, MOST_COLUMNS_TESTED), explained };
}

/** How many raw columns bear a tie out, for frames that are row for row; 0 where they are too few. */
export function supportFor(frames: readonly Frame[], tie: Tie, twins: Twins, people: Table): number {
  const found = frames.map((frame) => explainColumns(frame, tie, twins, people));
  const all = found.flatMap(({ explained }) => explained);
  const causes = new Set(all.map(({ cause }) => cause)).size;
  const widest = Math.max(...found.map(({ tested }) => tested));
  const isBorneOut = found.some(
    ({ tested, explained }) =>
      tested >= Math.min(widest, 2) && explained.length >= LEAST_SHARE_EXPLAINED * tested,
  );
  // One column alone may agree just because the table is sorted by it, unless it is all there is and has kept its name.
  const isNamesake = widest === 1 && all.some(({ column, cause }) => column.name === cause.name);
  return isBorneOut && (causes >= 2 || isNamesake) ? causes : 0;
}
