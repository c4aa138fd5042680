import { countTo } from '../stats/indices';
import { takeColumnRows, takeRows, type Column, type Table } from '../table/table';
import { effectOf, ENOUGH_BITS, isExplainedBy, passesThrough, type Pairs } from './dependence';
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
  const step = Math.max(1, Math.floor(count / most));
  const [at, people] = [0, 0].map(() => new Int32Array(Math.ceil(count / step)));
  const placeOf = new Int32Array(twins.peopleCount);
  let found = 0;
  for (let row = 0; row < count; row += step) {
    const who = tie[frame.rows?.[row] ?? row];
    if (!twins.isCertain(who)) continue;
    const place = (placeOf[who] ||= ++found) - 1;
    at[place] = row;
    people[place] = who;
  }
  return { at: at.subarray(0, found), people: people.subarray(0, found) };
}

interface Explained {
  readonly column: Column;
  readonly cause: Column;
}

/** The frame's columns that vary enough to be a test of the tie, and those of them that pass it in every row. */
export function explainColumns(frame: Frame, tie: Tie, twins: Twins, people: Table) {
  const quick = pairsOf(frame, tie, twins, QUICK_ROWS);
  const inOrder = countTo(quick.at.length);
  // Only these rows are ranked, unless they bear a cause out and its values were changed.
  const few = takeRows(people, quick.people).columns;
  let all: Pairs | undefined;
  const explained: Explained[] = [];
  let tested = 0;
  for (const column of frame.columns) {
    const effect = effectOf(takeColumnRows(column, quick.at), inOrder);
    if (effect.bits < ENOUGH_BITS) continue;
    if (++tested > MOST_COLUMNS_TESTED) break;
    const places = [...few.keys()];
    const place = [...places.filter((at) => few[at].name === column.name), ...places].find((at) => {
      if (!isExplainedBy(effect, few[at], inOrder)) return false;
      all ??= pairsOf(frame, tie, twins);
      const cause = people.columns[at];
      return passesThrough(column, cause, all) || isExplainedBy(effectOf(column, all.at), cause, all.people);
    });
    if (place !== undefined) explained.push({ column, cause: people.columns[place] });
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
