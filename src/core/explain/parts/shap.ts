import { UNWATCHED, type Job } from '../../job';
import { seededRandom, shuffledIndices } from '../../stats/random';
import {
  allPairCount,
  cheapDesign,
  cheapPairCount,
  enumeration,
  valuesByRole,
} from '../shap/black-box/design';
import { maskWithout, scoreMasks, type Parts, type Sampling } from './parts';

export interface PartsShap {
  /** Of the whole input, and with every part removed. The values add up to the difference. */
  readonly score: number;
  readonly base: number;
  readonly values: number[];
  readonly exact: boolean;
}

/** Shapley values of the parts: exact when `samples` covers every mask, and otherwise by KernelSHAP. */
export async function shapOfParts(
  parts: Parts,
  { samples, seed }: Sampling,
  job: Job = UNWATCHED,
): Promise<PartsShap> {
  const { count } = parts;
  const random = seededRandom(seed);
  const affordable = Math.max(Math.floor(samples / 2) - 1, cheapPairCount(count));
  const design =
    allPairCount(count) <= affordable ? enumeration(count) : cheapDesign(count, random, affordable);
  // A design that is too large to fit has few pairs, so it is played several times with the roles shuffled.
  const rounds = Array.from({ length: design.exact ? 1 : Math.floor(affordable / design.pairCount) }, () =>
    shuffledIndices(random, count),
  );
  const masks = rounds.flatMap((roles) =>
    Array.from({ length: 2 * design.pairCount }, (_, at) =>
      Uint8Array.from(roles, (role) => design.members[(at >> 1) * count + role] ^ (at & 1)),
    ),
  );
  const scores = await scoreMasks(parts, [maskWithout(count), new Uint8Array(count), ...masks], job);
  const [score, base] = scores;
  const values = new Array<number>(count).fill(0);
  rounds.forEach((roles, round) => {
    const byRole = valuesByRole(design, score - base, scores.subarray(2 + 2 * round * design.pairCount));
    roles.forEach((role, part) => (values[part] += byRole[role] / rounds.length));
  });
  return { score, base, values, exact: design.exact };
}
