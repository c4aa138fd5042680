import { randomNormal, seededRandom } from '../../src/core/stats/random';

const PRIOR = [0.7, 0.2, 0.1];

/**
 * People whose group is known, with calibrated chances of it: the posterior after a noisy sign of the group.
 * `repays` and `approves` give each group's rates, the second by whether the person repays.
 */
export function applicants(
  seed: number,
  count: number,
  repays: readonly number[],
  approves: readonly (readonly [number, number])[],
) {
  const random = seededRandom(seed);
  const signal = 2;
  return Array.from({ length: count }, () => {
    const draw = random();
    const group = Number(draw > PRIOR[0]) + Number(draw > PRIOR[0] + PRIOR[1]);
    const odds = PRIOR.map(
      (prior, at) => prior * Math.exp(signal * (randomNormal(random) + (at === group ? signal : 0))),
    );
    const repaid = Number(random() < repays[group]);
    return {
      group,
      chances: odds.map((own) => own / (odds[0] + odds[1] + odds[2])),
      repaid,
      approved: Number(random() < approves[group][repaid]),
    };
  });
}
