import { InputError } from '../errors';
import { attribute, type GradientMethod } from '../explain/gradient/attribute';
import { limeOfParts } from '../explain/parts/lime';
import { occlusionOfParts } from '../explain/parts/occlusion';
import { shapOfParts } from '../explain/parts/shap';
import type { Job } from '../job';
import { classWeights } from '../neural/classes';
import { sumOf } from '../stats/sums';
import type { Classifier } from './classifier';
import type { TextMethod } from './methods';
import { feedsOf, withSpecialTokens } from './network';
import { wordParts } from './perturb';
import { sumByWord, type Reading } from './words';

export interface TextOptions {
  readonly method: TextMethod;
  readonly seed: number;
  /** How many gradients to take, or texts with words removed to score. */
  readonly samples?: number;
}

export interface WordValues {
  /** One for each word. */
  readonly values: number[];
  /** What is explained: the class's probability where words are removed, and else its `classWeights` of the logits. */
  readonly output: number;
  /** The same without the words, where the values add up to the difference. */
  readonly base?: number;
  /** From a gradient method: one for each token, special ones included. */
  readonly tokenValues?: number[];
  readonly completenessError?: number;
  readonly samples?: number;
  /** SHAP's: every subset of the words was tried. */
  readonly exact?: boolean;
  /** LIME's fit. */
  readonly r2?: number | null;
}

const SAMPLES = { lime: 1000, shap: 512 };

/** At the embedding. The baseline has padding in place of each of the text's own tokens, or else zeros. */
async function byGradient(
  classifier: Classifier,
  reading: Reading,
  output: number,
  { method, seed, samples: steps }: TextOptions & { method: GradientMethod },
  job: Job,
): Promise<WordValues> {
  const { graph, tokenizer, head } = classifier;
  const { ids } = reading;
  const at = graph.embedding;
  if (at === undefined) {
    throw new InputError(
      'No look-up of token ids was found in the graph. LIME, SHAP and occlusion need none.',
    );
  }
  const weights = classWeights(head, output);
  const { point, of } = await graph.differentiate({ feeds: feedsOf(classifier, [ids]), weights, at });
  const width = point.dims.at(-1)!;
  const { padId, before } = tokenizer;
  const baseline =
    padId === undefined
      ? point.data.slice().fill(0, before.length * width, (before.length + ids.length) * width)
      : (await graph.evaluate(feedsOf(classifier, [ids.map(() => padId)]), [at]))[0].data;
  const found = await attribute(method, of, point.data, { baselines: [baseline], steps, seed }, job);
  const tokenValues = withSpecialTokens(tokenizer, ids).map((_, token) =>
    sumOf(found.values.subarray(token * width, (token + 1) * width)),
  );
  if (!tokenValues.every(Number.isFinite))
    throw new InputError(
      "The model's gradient is not finite for this text. LIME, SHAP and occlusion need none.",
    );
  const { completenessError, base } = found;
  return {
    values: sumByWord(classifier, reading, tokenValues),
    output: found.output,
    tokenValues,
    ...(completenessError !== undefined && { base, completenessError }),
  };
}

/** How much each word speaks for the class `output`. */
export async function explainWords(
  classifier: Classifier,
  reading: Reading,
  output: number,
  options: TextOptions,
  job: Job,
): Promise<WordValues> {
  const { method, seed } = options;
  const parts = wordParts(classifier, reading, output, job);
  if (method === 'occlusion') {
    const { score, values } = await occlusionOfParts(parts, job);
    return { values, output: score };
  }
  if (method !== 'lime' && method !== 'shap')
    return byGradient(classifier, reading, output, { ...options, method }, job);
  const samples = options.samples ?? SAMPLES[method];
  if (method === 'shap') {
    const { score, ...rest } = await shapOfParts(parts, { samples, seed }, job);
    return { ...rest, output: score };
  }
  const { score, weights, r2 } = await limeOfParts(parts, { samples, seed, draw: 'size' }, job);
  return { values: weights, output: score, samples, r2 };
}
