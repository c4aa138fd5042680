import { groupedBy } from '../../maps';
import type { Point } from '../local/points';
import type { Moves } from './moves';
import { columnsKey, type Change, type Tester, type Trial } from './trials';

const MOST_CHANGES = 6;
const BEAM_WIDTH = 10;
/** Only the columns that move the score most on their own are combined. */
const MOST_COMBINED = 24;
const VALUES_PER_COLUMN = 3;

/** The `most` trials with the largest gain under each key, the largest first. */
function bestBy(trials: readonly Trial[], keyOf: (trial: Trial) => unknown, most = 1): Trial[][] {
  const ranked = trials.toSorted((a, b) => b.gain - a.gain);
  return Array.from(groupedBy(ranked, keyOf).values(), (group) => group.slice(0, most));
}

const bestPerColumns = (trials: readonly Trial[]) =>
  bestBy(trials, ({ changes }) => columnsKey(changes)).flat();

export const touchesAll = (changes: readonly Change[], others: readonly Change[]): boolean =>
  others.every(({ column }) => changes.some((change) => change.column === column));

/**
 * Beam search. Yields the flips that change one column, then two, and so on: one for each set of columns,
 * and none that only adds to an earlier set.
 */
export async function* flipsBySize(point: Point, moves: readonly Moves[], test: Tester) {
  const singles = moves.flatMap((each, column) => each.coarse(point[column]).map((to) => [{ column, to }]));
  let trials = await test(singles);
  const steps = bestBy(trials, ({ changes }) => changes[0].column, VALUES_PER_COLUMN)
    .slice(0, MOST_COMBINED)
    .flatMap((group) => group.map(({ changes }) => changes[0]));
  const effortOf = ({ changes }: Trial) =>
    changes.reduce((sum, { column, to }) => sum + moves[column].effort(point[column], to), 0);
  const found: Trial[] = [];
  const isNew = (changes: readonly Change[]) => !found.some((flip) => touchesAll(changes, flip.changes));
  for (let size = 1; trials.length > 0; size++) {
    const flips = trials.filter(({ flips }) => flips);
    const easiest = bestPerColumns(flips.map((flip) => ({ ...flip, gain: -effortOf(flip) })));
    found.push(...easiest);
    yield easiest.map(({ changes }) => changes);
    if (size === MOST_CHANGES) return;
    const beam = bestPerColumns(trials)
      .filter(({ changes }) => isNew(changes))
      .slice(0, BEAM_WIDTH);
    const extended = beam.flatMap(({ changes }) =>
      steps.filter((step) => !touchesAll(changes, [step])).map((step) => [...changes, step]),
    );
    trials = await test(extended.filter(isNew));
  }
}
