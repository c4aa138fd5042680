import type { Outcomes } from '../fairness/outcomes';
import type { Estimate } from '../stats/interval';
import { randomNormal, seededRandom } from '../stats/random';
import { ENOUGH_PEOPLE, type GroupRate, type Parity } from './parity';

const DRAWS = 399;
/** Of those, how many lie outside a 95% interval on each side. */
const TAIL = 9;

const [random, normals] = [seededRandom(0), [] as number[]];

/** Every interval takes the same draws, so each is made once. They are asked for in order. */
const normalAt = (at: number) => (normals[at] ??= randomNormal(random));

/** `masses` has four kinds of people for each cell, and `bit` is set in the kinds that are selected. */
function widestGap(families: readonly (readonly GroupRate[])[], masses: Float64Array, bit: number): number {
  let widest = 0;
  for (const family of families) {
    let [least, most] = [Infinity, -Infinity];
    for (const { cells, isOfSelected } of family) {
      let [selected, all] = [0, 0];
      for (const cell of cells)
        for (let kind = 0; kind < 4; kind++) {
          all += masses[4 * cell + kind];
          if (kind & bit) selected += masses[4 * cell + kind];
        }
      const rate = isOfSelected
        ? (masses[4 * cells[0] + bit] + masses[4 * cells[0] + 3]) / selected
        : selected / all;
      least = Math.min(least, rate || 0);
      most = Math.max(most, rate || 0);
    }
    widest = Math.max(widest, most - least);
  }
  return widest;
}

/** Rates of few people are left out where two others remain. Undefined where there are no two rates to compare. */
function pairedGaps({ cohort, families }: Parity, before: Outcomes, after: Outcomes) {
  const compared = families
    .map((family) =>
      [family.filter(({ people }) => people >= ENOUGH_PEOPLE), family].find(({ length }) => length > 1),
    )
    .filter((family) => family !== undefined);
  if (compared.length === 0) return undefined;
  // People of one cell and one pair of decisions are alike, so only their totals are resampled.
  const [masses, squares] = [0, 0].map(() => new Float64Array(8 * cohort.groupCount));
  const { groups, truth, mass, weights } = cohort;
  for (let row = 0; row < before.length; row++) {
    const kind = 8 * groups[row] + 4 * truth[row] + 2 * before[row] + after[row];
    const own = mass ? mass[row] : 1;
    masses[kind] += own;
    squares[kind] += weights ? own * weights[row] : own;
  }
  const changeAmong = (drawn: Float64Array) => widestGap(compared, drawn, 1) - widestGap(compared, drawn, 2);
  const interval = () => {
    const [drawn, changes, spreads] = [masses.slice(), new Float64Array(DRAWS), squares.map(Math.sqrt)];
    for (let draw = 0, used = 0; draw < DRAWS; draw++) {
      for (let kind = 0; kind < masses.length; kind++)
        if (masses[kind]) drawn[kind] = Math.max(0, masses[kind] + spreads[kind] * normalAt(used++));
      changes[draw] = changeAmong(drawn);
    }
    changes.sort();
    return { low: changes[TAIL], high: changes[DRAWS - 1 - TAIL] };
  };
  return { value: changeAmong(masses), interval };
}

/** How the widest gap changes between two sets of decisions about the same people, with a paired bootstrap interval. */
export function gapChange(parity: Parity, before: Outcomes, after: Outcomes): Estimate | undefined {
  const paired = pairedGaps(parity, before, after);
  return paired && { value: paired.value, ...paired.interval() };
}

export const narrows = (change?: Estimate): boolean => change !== undefined && change.high < 0;

/** Less than this is no harm worth refusing an option for. */
const LEAST_HARM = 0.01;

export function clearlyWidens(parity: Parity, before: Outcomes, after: Outcomes): boolean {
  const paired = pairedGaps(parity, before, after);
  return paired !== undefined && paired.value > LEAST_HARM && paired.interval().low > 0;
}
