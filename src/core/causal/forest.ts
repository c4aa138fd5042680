import type { Job } from '../job';
import { seededRandom, shuffledIndices } from '../stats/random';
import { bestCalibrated } from './calibrate';
import { COARSENESS, HonestTree, type TreeInput } from './honest-tree';
import { BAG_SIZE, LittleBags, type RowEffects } from './little-bags';

export interface ForestInput extends TreeInput {
  readonly trees: number;
  readonly seed: number;
}

export const DEFAULT_TREES = 600;

/**
 * A causal forest (Athey, Tibshirani and Wager, 2019). Each bag of trees sees half of the examples.
 * Each tree picks its splits on half of those, and estimates its leaves on the rest.
 */
export async function causalForest(input: ForestInput, job: Job): Promise<RowEffects> {
  const { binned, moments, learning, others } = input;
  const random = seededRandom(input.seed);
  const shuffled = (examples: Int32Array) =>
    shuffledIndices(random, examples.length).map((at) => examples[at]);
  const readings = COARSENESS.map(() => new LittleBags(binned.starts.length - 1));
  const tree = new HonestTree(input, readings);
  const pairs = Math.ceil(input.trees / (2 * BAG_SIZE));
  for (let pair = 0; pair < pairs; pair++) {
    // Bags come in complementary pairs, so that every example is out of exactly half of them.
    const sides = halves(shuffled(learning));
    for (const [side, inBag] of sides.entries()) {
      const predicted = new Int32Array(sides[1 - side].length + others.length);
      predicted.set(others);
      predicted.set(sides[1 - side].toSorted(), others.length);
      for (let nth = 0; nth < BAG_SIZE; nth += 2) {
        const [first, second] = halves(shuffled(inBag));
        tree.grow(first, second, predicted.slice());
        await job.checkpoint();
        tree.grow(second, first, predicted.slice());
        await job.checkpoint();
      }
      for (const reading of readings) reading.closeBag(predicted);
    }
    job.progress((pair + 1) / pairs);
  }
  return bestCalibrated(readings, moments, learning);
}

const halves = (examples: Int32Array) => [
  examples.subarray(0, examples.length >> 1),
  examples.subarray(examples.length >> 1),
];
