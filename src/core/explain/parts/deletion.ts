import { UNWATCHED, type Job } from '../../job';
import { seededRandom, shuffledIndices } from '../../stats/random';
import { sumOf } from '../../stats/sums';
import { maskWithout, scoreMasks, type Parts } from './parts';

export interface Deletion {
  /** How many parts are gone at each step, from none to all. */
  readonly steps: number[];
  /** The mean score at each step, over random orders. */
  readonly random: number[];
  /** For each explanation. `gain` is how far its curve lies below the random one on average: about 0 if useless. */
  readonly ranked: { readonly scores: number[]; readonly gain: number }[];
}

export interface DeletionOptions {
  readonly seed: number;
  readonly mostSteps?: number;
  readonly randomOrders?: number;
}

/** Deletion curves (Petsiuk et al., 2018). Each explanation has a value for each part, and the highest goes first. */
export async function deletionCurves(
  parts: Parts,
  explanations: readonly ArrayLike<number>[],
  { seed, mostSteps = 10, randomOrders = 8 }: DeletionOptions,
  job: Job = UNWATCHED,
): Promise<Deletion> {
  const { count } = parts;
  const random = seededRandom(seed);
  const stepCount = Math.min(count, mostSteps);
  const steps = Array.from({ length: stepCount + 1 }, (_, at) => Math.round((at * count) / stepCount));
  const orders = [
    ...Array.from({ length: randomOrders }, () => shuffledIndices(random, count)),
    ...explanations.map((values) =>
      Int32Array.from({ length: count }, (_, part) => part).sort((a, b) => values[b] - values[a]),
    ),
  ];
  const masks = orders.flatMap((order) => steps.map((gone) => maskWithout(count, order.subarray(0, gone))));
  const scores = await scoreMasks(parts, masks, job);
  const curves = orders.map((_, nth) => steps.map((_, step) => scores[nth * steps.length + step]));
  const shuffled = curves.slice(0, randomOrders);
  const mean = steps.map((_, step) => sumOf(shuffled.map((curve) => curve[step])) / randomOrders);
  return {
    steps,
    random: mean,
    ranked: curves
      .slice(randomOrders)
      .map((curve) => ({ scores: curve, gain: (sumOf(mean) - sumOf(curve)) / stepCount })),
  };
}
