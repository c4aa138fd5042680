import { InputError } from '../errors';
import { feedsOf, withSpecialTokens, type Ids, type TextNetwork } from './network';

export interface Attention {
  readonly tokens: number;
  readonly layers: number;
  readonly heads: number;
  /** The token from which a classifier answers: the first, or the last where the text has no opening token. */
  readonly reader: number;
  /** The share of one token's attention that goes to each: in one head, or the mean of the layer's. */
  row(query: number, layer: number, head?: number): Float64Array;
}

export async function attentionOf(network: TextNetwork, ids: Ids): Promise<Attention> {
  const { graph, tokenizer } = network;
  if (graph.attentions.length === 0) {
    throw new InputError(
      'No attention weights were found in the graph. A model that was optimised into fused operators hides them; use the export from before that step.',
    );
  }
  const layers = await graph.evaluate(feedsOf(network, [ids]), graph.attentions);
  const count = withSpecialTokens(tokenizer, ids).length;
  return {
    tokens: count,
    layers: layers.length,
    heads: layers[0].dims[1],
    reader: tokenizer.before.length > 0 ? 0 : count - 1,
    row(query, layer, head) {
      const { data, dims } = layers[layer];
      const [, heads, , padded] = dims;
      const [first, end] = head === undefined ? [0, heads] : [head, head + 1];
      const row = new Float64Array(count);
      for (let each = first; each < end; each++) {
        const start = (each * padded + query) * padded;
        for (let key = 0; key < count; key++) row[key] += data[start + key] / (end - first);
      }
      return row;
    },
  };
}

/**
 * Any row of the attention rollout (Abnar and Zuidema, 2020): the product of every layer's mean attention,
 * each mixed equally with the identity for the residual connection.
 */
export function rollout(attention: Attention): (query: number) => Float64Array {
  const fromTop = Array.from({ length: attention.layers }, (_, layer) =>
    Array.from({ length: attention.tokens }, (_, query) => attention.row(query, layer)),
  ).reverse();
  return (query) =>
    fromTop.reduce(
      (row, map) => {
        const next = row.map((weight) => weight / 2);
        row.forEach((weight, via) => {
          for (let key = 0; key < next.length; key++) next[key] += (weight * map[via][key]) / 2;
        });
        return next;
      },
      Float64Array.from(fromTop[0], (_, token) => +(token === query)),
    );
}
