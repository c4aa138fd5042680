import { twoSidedP } from '../stats/normal';

export interface RowEffects {
  readonly values: Float64Array;
  readonly standardErrors: Float64Array;
}

/** Trees that share one half of the examples. */
export const BAG_SIZE = 8;

// An example's running sums. R is a leaf's mean response and E its mean exposure.
const [OPEN_R, OPEN_E, TREE_RR, TREE_RE, TREE_EE] = [0, 1, 2, 3, 4];
const [SUM_R, SUM_E, BAG_RR, BAG_RE, BAG_EE, BAGS] = [5, 6, 7, 8, 9, 10];
const WIDTH = 11;

/** A forest's effect for each example, and its variance by the bootstrap of little bags (Athey et al., section 4). */
export class LittleBags {
  private readonly sums: Float64Array;

  constructor(private readonly size: number) {
    this.sums = new Float64Array(WIDTH * size);
  }

  addLeaf(examples: Int32Array, response: number, exposure: number): void {
    const { sums } = this;
    for (let nth = 0; nth < examples.length; nth++) {
      const at = WIDTH * examples[nth];
      sums[at + OPEN_R] += response;
      sums[at + OPEN_E] += exposure;
      sums[at + TREE_RR] += response * response;
      sums[at + TREE_RE] += response * exposure;
      sums[at + TREE_EE] += exposure * exposure;
    }
  }

  closeBag(examples: Int32Array): void {
    const { sums } = this;
    for (let nth = 0; nth < examples.length; nth++) {
      const at = WIDTH * examples[nth];
      const response = sums[at + OPEN_R] / BAG_SIZE;
      const exposure = sums[at + OPEN_E] / BAG_SIZE;
      sums[at + OPEN_R] = sums[at + OPEN_E] = 0;
      sums[at + SUM_R] += response;
      sums[at + SUM_E] += exposure;
      sums[at + BAG_RR] += response * response;
      sums[at + BAG_RE] += response * exposure;
      sums[at + BAG_EE] += exposure * exposure;
      sums[at + BAGS]++;
    }
  }

  effectAt(example: number): number {
    return this.sums[WIDTH * example + SUM_R] / this.sums[WIDTH * example + SUM_E];
  }

  effects(): RowEffects {
    const values = new Float64Array(this.size).map((_, example) => this.effectAt(example));
    return { values, standardErrors: values.map((effect, example) => this.errorAt(example, effect)) };
  }

  private errorAt(example: number, effect: number): number {
    const own = this.sums.subarray(WIDTH * example);
    const bags = own[BAGS];
    const squaredScores = (from: number) =>
      Math.max(own[from] - 2 * effect * own[from + 1] + effect ** 2 * own[from + 2], 0);
    const between = squaredScores(BAG_RR) / bags;
    const treeNoise = (squaredScores(TREE_RR) / (bags * BAG_SIZE) - between) / (BAG_SIZE - 1);
    const sampling = positiveMean(between - treeNoise, Math.max(between, treeNoise) * Math.sqrt(2 / bags));
    // The last term is the luck of a finite forest.
    return Math.sqrt(sampling + between / bags) / (own[SUM_E] / bags);
  }
}

/** The posterior mean of a variance, under a flat prior on the positive numbers, given a noisy estimate. */
function positiveMean(estimate: number, noise: number): number {
  if (noise === 0) return 0;
  const z = estimate / noise;
  const below = z > 0 ? 1 - twoSidedP(z) / 2 : twoSidedP(z) / 2;
  return estimate + (noise * Math.exp(-(z * z) / 2)) / Math.sqrt(2 * Math.PI) / below;
}
