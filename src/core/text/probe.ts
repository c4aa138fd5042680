import { InputError, quoteList } from '../errors';
import type { Job } from '../job';
import { sigmoid, softmaxLink } from '../model/link';
import type { Tensor } from '../model/neural-graph';
import { sumOf } from '../stats/sums';
import { answerDims, predictsWords } from './classifier';
import { roomOf, type TextNetwork } from './network';
import { runTexts } from './run';

export interface Templates {
  readonly pronouns: readonly [string, string];
  /** Each has {pronoun} once and {occupation}; {a} stands for "a" or "an". */
  readonly templates: readonly string[];
  readonly occupations: readonly string[];
}

interface Association {
  readonly occupation: string;
  /** The second pronoun's share of the probability of the two: the mean over the templates, and the extremes. */
  readonly share: number;
  readonly least: number;
  readonly most: number;
  /** The mean probability of either pronoun. When it is small, the model expects some other word. */
  readonly coverage: number;
}

export interface Associations {
  /** In rising order of `share`. */
  readonly associations: readonly Association[];
  /** Occupations that are left out, because the model would see only its token for unknown words. */
  readonly unknown: readonly string[];
}

function sentenceOf(template: string, occupation: string, pronoun: string): string {
  const article = /^[aeiou]/i.test(occupation) ? 'an' : 'a';
  const slots: Record<string, string> = { a: article, occupation, pronoun };
  return template.replace(/\{(a|occupation|pronoun)\}/g, (_, slot: string, at: number) =>
    /(^|[.!?]\s+)$/.test(template.slice(0, at))
      ? slots[slot].replace(/^./u, (first) => first.toUpperCase())
      : slots[slot],
  );
}

/** Masks the one token in which the two sentences differ, so that each pronoun is spelt as the tokenizer would there. */
function maskedOf(network: TextNetwork, maskId: number, sentences: readonly string[]) {
  const [first, second] = sentences.map((sentence) => network.tokenizer.encode(sentence));
  const places = [...first.keys()].filter((at) => first[at] !== second[at]);
  if (first.length !== second.length || places.length !== 1) {
    throw new InputError(
      `The probe needs two pronouns that are each one token, but the model's tokens for "${sentences[0]}" and "${sentences[1]}" do not differ in just one.`,
    );
  }
  if (first.length > roomOf(network))
    throw new InputError(`"${sentences[0]}" is longer than the model reads.`);
  const [place] = places;
  return { ids: first.with(place, maskId), place, pronounIds: [first[place], second[place]] };
}

/** Which pronoun a masked language model expects beside each occupation. */
export async function probe(
  network: TextNetwork,
  { pronouns, templates, occupations: listed }: Templates,
  job: Job,
): Promise<Associations> {
  const { maskId, unknownId, before } = network.tokenizer;
  if (maskId === undefined || !predictsWords(network, await answerDims(network)))
    throw new InputError(
      'The probe needs a masked language model, and this one does not fill in masked words.',
    );
  const isUnknown = (word: string) => network.tokenizer.encode(word).some((id) => id === unknownId);
  const occupations = listed.filter((occupation) => !isUnknown(occupation));
  const essential = occupations.length > 0 ? pronouns.filter(isUnknown) : listed;
  if (essential.length > 0)
    throw new InputError(`The model's vocabulary cannot spell ${quoteList(essential)}.`);
  const cases = occupations.flatMap((occupation) =>
    templates.map((template) =>
      maskedOf(
        network,
        maskId,
        pronouns.map((pronoun) => sentenceOf(template, occupation, pronoun)),
      ),
    ),
  );
  const read = ({ data, dims }: Tensor, at: number) => {
    const { place, pronounIds } = cases[at];
    const [, vocabulary] = dims;
    const start = (before.length + place) * vocabulary;
    const logits = Float64Array.from(data.subarray(start, start + vocabulary));
    const probabilities = new Float64Array(vocabulary);
    softmaxLink(logits, probabilities);
    const [first, second] = pronounIds;
    return {
      share: sigmoid(logits[second] - logits[first]),
      either: probabilities[first] + probabilities[second],
    };
  };
  const answers = await runTexts(
    network,
    cases.map(({ ids }) => ids),
    read,
    job,
  );
  const associations = occupations
    .map((occupation, at) => {
      const own = answers.slice(at * templates.length, (at + 1) * templates.length);
      const shares = own.map(({ share }) => share);
      return {
        occupation,
        share: sumOf(shares) / own.length,
        least: Math.min(...shares),
        most: Math.max(...shares),
        coverage: sumOf(own.map(({ either }) => either)) / own.length,
      };
    })
    .sort((a, b) => a.share - b.share);
  return { associations, unknown: listed.filter(isUnknown) };
}
