import { InputError } from '../errors';
import { UNWATCHED, type Job } from '../job';
import { rankedClasses, type ClassChance, type Head } from '../neural/classes';
import type { Ids, TextNetwork } from './network';
import { runTexts } from './run';

/** A network that gives a whole text one of several classes. */
export interface Classifier extends TextNetwork {
  readonly head: Head;
}

/** The dimensions of one text's logits: one for a classifier, two for a model that answers for each token. */
export async function answerDims(network: TextNetwork): Promise<readonly number[]> {
  const declared = network.graph.output.dims.slice(1);
  if (declared.length > 0 && declared.at(-1) !== null) return declared.map((size) => size ?? 0);
  return (await runTexts(network, [network.tokenizer.encode('a')], ({ dims }) => dims, UNWATCHED))[0];
}

export const predictsWords = ({ tokenizer }: TextNetwork, dims: readonly number[]): boolean =>
  tokenizer.maskId !== undefined && dims.length === 2 && dims[1] >= tokenizer.size;

/** How many logits it gives a text. */
export async function classifierWidth(network: TextNetwork): Promise<number> {
  const dims = await answerDims(network);
  if (dims.length <= 1) return dims[0] ?? 1;
  throw new InputError(
    predictsWords(network, dims)
      ? 'This is a masked language model, which has no classes to explain or audit. Probe it instead (evenhand probe).'
      : `The model gives "${network.graph.output.name}" for each token, as a tagger or an embedding model does, and no class for the whole text.`,
  );
}

export const logitsOf = (network: TextNetwork, texts: readonly Ids[], job: Job): Promise<Float32Array[]> =>
  runTexts(network, texts, ({ data }) => data, job);

/** Likeliest first. */
export const classify = async (classifier: Classifier, ids: Ids): Promise<ClassChance[]> =>
  rankedClasses(classifier.head, (await logitsOf(classifier, [ids], UNWATCHED))[0]);
