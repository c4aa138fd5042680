import { InputError } from '../../errors';
import type { Job } from '../../job';
import { sumOf } from '../../stats/sums';

/** For each part, 1 when it is kept and 0 when it is removed. */
export type Mask = Uint8Array;

/** An input made of parts that can be removed, such as a text's words or an image's superpixels. */
export interface Parts {
  readonly count: number;
  /** How many masks to pass at a time. */
  readonly batch: number;
  /** The explained score of what each mask leaves. */
  score(masks: readonly Mask[]): Promise<ArrayLike<number>>;
}

export interface Sampling {
  /** About how many masks to score. */
  readonly samples: number;
  readonly seed: number;
}

export function maskWithout(count: number, removed: Iterable<number> = []): Mask {
  const mask = new Uint8Array(count).fill(1);
  for (const part of removed) mask[part] = 0;
  return mask;
}

/** Scores each distinct mask once. Masks that keep as much go together, so that a batch of texts needs little padding. */
export async function scoreMasks(parts: Parts, masks: readonly Mask[], job: Job): Promise<Float64Array> {
  const keys = masks.map((mask) => mask.join(''));
  const distinct = [...new Map(keys.map((key, at) => [key, masks[at]]))]
    .map(([key, mask]) => ({ key, mask, kept: sumOf(mask) }))
    .sort((a, b) => a.kept - b.kept);
  const scores = new Map<string, number>();
  for (let start = 0; start < distinct.length; start += parts.batch) {
    const batch = distinct.slice(start, start + parts.batch);
    const scored = await parts.score(batch.map(({ mask }) => mask));
    batch.forEach(({ key }, at) => {
      if (!Number.isFinite(scored[at]))
        throw new InputError('The model gives no finite score once some parts of the input are removed.');
      scores.set(key, scored[at]);
    });
    job.progress(scores.size / distinct.length);
    await job.checkpoint();
  }
  return Float64Array.from(keys, (key) => scores.get(key)!);
}
