import type { Parts } from '../explain/parts/parts';
import { quietly, type Job } from '../job';
import { chancesOf } from '../neural/classes';
import { logitsOf, type Classifier } from './classifier';
import type { Reading } from './words';

/** Of the whole text, in one batch of masks. Those that remove words have fewer. */
const BATCH_TOKENS = 8192;

/** A text's words as parts, scored by one class's probability. A removed word is deleted, and the rest close up. */
export const wordParts = (
  classifier: Classifier,
  { words, ids }: Reading,
  output: number,
  job: Job,
): Parts => ({
  count: words.length,
  batch: Math.ceil(BATCH_TOKENS / ids.length),
  async score(masks) {
    const texts = masks.map((mask) => words.flatMap((word, at) => (mask[at] ? word.ids : [])));
    return (await logitsOf(classifier, texts, quietly(job))).map(
      (logits) => chancesOf(classifier.head, logits)[output],
    );
  },
});
