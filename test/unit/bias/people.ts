import { groupBy } from '../../../src/core/fairness/groups';
import { randomInt, randomNormal, seededRandom } from '../../../src/core/stats/random';
import { columnOf } from '../../../src/core/table/build';

export interface Dice {
  normal(): number;
  /** 1 with this chance, else 0. */
  coin(chance?: number): number;
  oneOf<T>(choices: ArrayLike<T>): T;
  below(bound: number): number;
}

export type Row = Record<string, any>;

export function simulate(count: number, seed: number, person: (dice: Dice) => Row): Row[] {
  const random = seededRandom(1000 + seed);
  const dice: Dice = {
    normal: () => randomNormal(random),
    coin: (chance = 0.5) => Number(random() < chance),
    oneOf: (choices) => choices[randomInt(random, choices.length)],
    below: (bound) => randomInt(random, bound),
  };
  return Array.from({ length: count }, () => person(dice));
}

export const cellsOf = (rows: Row[], name: string) => rows.map((row) => row[name]);
export const numbersOf = (rows: Row[], name: string) => Float64Array.from(cellsOf(rows, name));

/** The rows' `group` as the attribute, and their `count`, if any, as the people. */
export const cohortOf = (rows: Row[], features: string[]) => ({
  features: features.map((name) => columnOf(name, cellsOf(rows, name))),
  attributes: [groupBy(columnOf('group', cellsOf(rows, 'group')))],
  people: 'count' in rows[0] ? numbersOf(rows, 'count') : undefined,
  seed: 0,
});

/** Equal rows as one, with a `count`. */
export function tallied(rows: Row[]): Row[] {
  const counts = new Map<string, number>();
  for (const key of rows.map((row) => JSON.stringify(row))) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].map(([key, count]) => ({ ...JSON.parse(key), count }));
}

/** The share of seeds for which `trial` says yes. */
export async function shareOfTrials(count: number, trial: (seed: number) => Promise<boolean>) {
  let hits = 0;
  for (let seed = 0; seed < count; seed++) hits += Number(await trial(seed));
  return hits / count;
}
