import { solve } from 'yalps';
import type { Random } from '../stats/random';
import { sumOf } from '../stats/sums';
import type { Mixed } from './methods';
import { rateOf, type Parity, type Selected } from './parity';

/** What a point of gap beyond tolerance costs, where no mixture stays within it. */
const PENALTY = 100;

/**
 * The most accurate mixture whose gap is within `tolerance`, as a linear programme. One choice is drawn from
 * each list, and what the lists select adds up: they are either groups' thresholds, or one list of models.
 */
export function bestMixture<Choice extends { readonly selected: Selected }>(
  lists: readonly (readonly Choice[])[],
  parity: Parity,
  tolerance: number,
): Mixed<Choice>[] {
  const constraints = new Map<string, { min?: number; max?: number; equal?: number }>();
  const variables = new Map<string, [string, number][]>([['excess', [['gain', -PENALTY]]]]);
  const bothSides = (at: number, value: number): [string, number][] => [
    [`least ${at}`, value],
    [`most ${at}`, value],
  ];
  parity.rates.forEach(({ family, slack }, at) => {
    constraints.set(`least ${at}`, { min: -slack }).set(`most ${at}`, { max: tolerance + slack });
    variables.set(`floor ${family}`, [...(variables.get(`floor ${family}`) ?? []), ...bothSides(at, -1)]);
    variables.get('excess')!.push([`most ${at}`, -1]);
  });
  const { volume } = parity.aim;
  if (volume !== undefined) {
    constraints.set('volume', { equal: volume });
    for (const sign of [1, -1])
      variables.set(`stray ${sign}`, [
        ['gain', -10 * PENALTY],
        ['volume', sign],
      ]);
  }
  lists.forEach((choices, list) => {
    constraints.set(`list ${list}`, { equal: 1 });
    choices.forEach(({ selected }, choice) =>
      variables.set(`${list} ${choice}`, [
        ['gain', parity.gain(selected)],
        [`list ${list}`, 1],
        ['volume', sumOf(selected) / parity.total],
        ...parity.rates.flatMap((rate, at) => bothSides(at, rateOf(rate, selected))),
      ]),
    );
  });
  const solution = solve(
    { direction: 'maximize', objective: 'gain', constraints, variables },
    { maxPivots: 100_000 },
  );
  if (solution.status !== 'optimal') throw new Error(`The search for a mixture ended as ${solution.status}.`);
  const shares = new Map(solution.variables);
  return lists.map((choices, list) =>
    choices.flatMap((choice, at) => {
      const share = shares.get(`${list} ${at}`) ?? 0;
      return share > 0 ? [{ ...choice, share }] : [];
    }),
  );
}

/** What a mixture selects on average. */
export const selectedByMixture = (mixed: Mixed<{ readonly selected: Selected }>): Selected =>
  mixed[0].selected.map((_, cell) =>
    mixed.reduce((sum, { selected, share }) => sum + share * selected[cell], 0),
  );

export function draw<Choice>(mixed: Mixed<Choice>, random: Random): Choice {
  let left = mixed.length > 1 ? random() : 0;
  return mixed.find(({ share }) => (left -= share) < 0) ?? mixed[mixed.length - 1];
}
