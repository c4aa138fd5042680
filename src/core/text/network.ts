import { InputError, quoteList } from '../errors';
import type { Feeds, NeuralGraph } from '../model/neural-graph';

/** A text's tokens, without the special ones around it. */
export type Ids = readonly number[];

export interface Tokenizer {
  encode(text: string): number[];
  /** A token as the vocabulary spells it. */
  piece(id: number): string;
  /** The special tokens around every text, such as [CLS] and [SEP]. */
  readonly before: Ids;
  readonly after: Ids;
  /** How many tokens it knows, besides those added after it was trained. */
  readonly size: number;
  readonly padId?: number;
  readonly maskId?: number;
  readonly unknownId?: number;
}

export interface TextNetwork {
  readonly graph: NeuralGraph;
  readonly tokenizer: Tokenizer;
  /** The most tokens that it reads, special ones included. */
  readonly limit: number;
}

/** In the order in which a transformers model takes them, for exports that do not name their inputs. */
const ROLES = ['ids', 'mask', 'types'] as const;

function roleOf(name: string, position: number): (typeof ROLES)[number] | undefined {
  if (/position|past|decoder|pixel/i.test(name)) return undefined;
  if (/mask/i.test(name)) return 'mask';
  if (/type|segment/i.test(name)) return 'types';
  return /ids/i.test(name) ? 'ids' : ROLES[position];
}

/** The number of tokens that the graph insists on, if any. */
export const fixedLength = ({ inputs }: NeuralGraph): number | undefined => inputs[0]?.dims[1] ?? undefined;

export function checkInputs({ inputs }: NeuralGraph): void {
  const roles = inputs.map(({ name }, at) => roleOf(name, at));
  if (roles.includes('ids') && !roles.includes(undefined) && inputs.every(({ dims }) => dims.length === 2))
    return;
  throw new InputError(
    `The model takes ${quoteList(inputs.map(({ name }) => name))}. A text model takes token ids, and may take an attention mask and token types, each as [batch, tokens].`,
  );
}

/** How many of a text's own tokens the network reads. */
export const roomOf = ({ limit, tokenizer }: TextNetwork): number =>
  limit - tokenizer.before.length - tokenizer.after.length;

export const withSpecialTokens = ({ before, after }: Tokenizer, ids: Ids): number[] => [
  ...before,
  ...ids,
  ...after,
];

/** `texts` are equally long, unless the graph has a fixed length, to which they are padded. */
export function feedsOf({ graph, tokenizer }: TextNetwork, texts: readonly Ids[]): Feeds {
  const rows = texts.map((ids) => withSpecialTokens(tokenizer, ids));
  const length = fixedLength(graph) ?? rows[0].length;
  const size = rows.length * length;
  const values = {
    ids: new Int32Array(size).fill(tokenizer.padId ?? 0),
    mask: new Int32Array(size),
    types: new Int32Array(size),
  };
  rows.forEach((ids, row) => {
    values.ids.set(ids, row * length);
    values.mask.fill(1, row * length, row * length + ids.length);
  });
  const dims = [rows.length, length];
  return Object.fromEntries(
    graph.inputs.map(({ name }, at) => [name, { data: values[roleOf(name, at)!], dims }]),
  );
}
