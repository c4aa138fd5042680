import { UNWATCHED, type Job } from '../../job';
import { randomInt, seededRandom, shuffledIndices, type Random } from '../../stats/random';
import { fitSurrogate, type Surrogate } from '../lime/surrogate';
import { maskWithout, scoreMasks, type Mask, type Parts, type Sampling } from './parts';

/** How the `lime` package draws masks: for images by a coin for each part, for texts with every size as likely. */
const DRAWS = {
  coin: (count: number, random: Random): Mask => new Uint8Array(count).map(() => randomInt(random, 2)),
  size: (count: number, random: Random): Mask =>
    maskWithout(count, shuffledIndices(random, count, 1 + randomInt(random, count))),
};

/** Of the cosine distance from the whole input, as in the `lime` package. */
const KERNEL_WIDTH = 0.25;

export interface PartsLime extends Surrogate {
  /** Of the whole input. */
  readonly score: number;
}

/** LIME (Ribeiro et al., 2016): a weight for keeping each part. */
export function limeOfParts(
  parts: Parts,
  { samples, seed, draw }: Sampling & { readonly draw: keyof typeof DRAWS },
  job: Job = UNWATCHED,
): Promise<PartsLime> {
  const random = seededRandom(seed);
  const masks = Array.from({ length: samples - 1 }, () => DRAWS[draw](parts.count, random));
  return limeOfMasks(parts, masks, job);
}

/** Fits to these masks and the whole input. */
export async function limeOfMasks(parts: Parts, masks: readonly Mask[], job: Job): Promise<PartsLime> {
  const scores = await scoreMasks(parts, [maskWithout(parts.count), ...masks], job);
  const alike = Array.from({ length: parts.count }, (_, part) => ({
    keys: Float64Array.from(masks, (mask) => mask[part]),
    own: 1,
  }));
  const closeness = (kept: number) =>
    Math.exp(-((1 - Math.sqrt(kept / parts.count)) ** 2) / (2 * KERNEL_WIDTH ** 2));
  const score = scores[0];
  return { score, ...fitSurrogate({ scores: scores.subarray(1), alike, ownScore: score }, closeness) };
}
