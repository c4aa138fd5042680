// Ties rows to people by their values, where no index or order leads back to them.
import { remember } from '../maps';
import { DistinctNumbers, distinctIn } from '../stats/distinct';
import type { Column, Table } from '../table/table';
import { ranksOf } from './dependence';
import type { Tie, Twins } from './people';
import type { Frame } from './recording';
import { matchKeys, rowKeys } from './row-keys';
import { explainColumns, pairsOf } from './verify';

/** A column without a name is known by its values only if it has this many. */
const FEWEST_TELLING_VALUES = 10;
/** The rest of its values may have been filled in or made up. */
const LEAST_SHARE_KNOWN = 0.5;

const keySets = new WeakMap<Column, DistinctNumbers>();

function shareAmong(keys: Float64Array, columns: readonly Column[]): number {
  const [only] = columns;
  const known = (columns.length === 1 && keySets.get(only)) || distinctIn(rowKeys(columns));
  if (columns.length === 1) keySets.set(only, known);
  return keys.reduce((count, key) => count + +(known.codeOf(key) >= 0), 0) / keys.length;
}

/** Each column that may have passed through unchanged, with its raw one, the most telling first. */
function passingColumns(frames: readonly Frame[], people: Table) {
  return frames
    .flatMap(({ index, columns }) => [...(index?.name ? [index] : []), ...columns])
    .flatMap((column) => {
      const { count } = ranksOf(column);
      const namesakes = people.columns.filter(({ name }) => name === column.name);
      const keys = rowKeys([column]);
      return (namesakes.length > 0 || count < FEWEST_TELLING_VALUES ? namesakes : people.columns)
        .map((raw) => ({ column, raw, count, share: shareAmong(keys, [raw]) }))
        .filter(({ share }) => share >= LEAST_SHARE_KNOWN)
        .sort((a, b) => b.share - a.share || ranksOf(a.raw).count - ranksOf(b.raw).count)
        .slice(0, 1);
    })
    .sort((a, b) => b.share - a.share || b.count - a.count);
}

/** Joins on as many columns as cost no row its match. */
export function joinByValues(frames: readonly Frame[], people: Table, twins: Twins): Tie | undefined {
  const [own, raw]: Column[][] = [[], []];
  let matched = LEAST_SHARE_KNOWN;
  for (const next of passingColumns(frames, people)) {
    const share = shareAmong(rowKeys([...own, next.column]), [...raw, next.raw]);
    if (share < matched) continue;
    matched = share;
    own.push(next.column);
    raw.push(next.raw);
  }
  return own.length === 0 ? undefined : twins.tieOf(matchKeys(rowKeys(own), rowKeys(raw)), (row) => row);
}

/** Tells twins apart by columns that were recoded, whose codes the other rows give away. */
export function narrowTwins(frames: readonly Frame[], tie: Tie, twins: Twins, people: Table): Tie {
  if (!tie.some((who) => who >= twins.peopleCount)) return tie;
  const narrowed = tie.slice();
  for (const frame of frames.filter(({ rows }) => !rows)) {
    const pairs = pairsOf(frame, tie, twins);
    for (const { column, cause } of explainColumns(frame, tie, twins, people).explained) {
      const [values, causes] = [ranksOf(column).ranks, ranksOf(cause).ranks];
      const valueOf = new Map(Array.from(pairs.people, (who, i) => [causes[who], values[pairs.at[i]]]));
      valueOf.delete(-1);
      const known = new Map<string, number>();
      narrowed.forEach((who, row) => {
        if (who < twins.peopleCount) return;
        const fits = (person: number) => (valueOf.get(causes[person]) ?? values[row]) === values[row];
        narrowed[row] = remember(known, `${who} ${values[row]}`, () =>
          twins.oneOf(twins.members(who).filter(fits)),
        );
      });
    }
  }
  return narrowed;
}
