import type { NetworkSettings } from '../../config/networks';
import { InputError } from '../../core/errors';
import { classifierWidth, type Classifier } from '../../core/text/classifier';
import { checkInputs, fixedLength, roomOf, type TextNetwork } from '../../core/text/network';
import { readTokenizer } from '../../formats/text/tokenizer';
import { headOfNetwork, type Network } from './network';

/** BERT's limit, for a model whose tokenizer states none. */
const USUAL_LIMIT = 512;
/** transformers writes 1e30 where it knows of no limit. */
const LARGEST_STATED_LIMIT = 1e6;

const opened = new WeakMap<Network, TextNetwork>();

const limitIn = (value: unknown) =>
  typeof value === 'number' && value >= 1 && value <= LARGEST_STATED_LIMIT ? value : undefined;

/** A special token is saved as its text, or as an object that holds it. */
function spellingOf(token: unknown): string | undefined {
  const content = (token as { content?: unknown } | undefined)?.content ?? token;
  return typeof content === 'string' ? content : undefined;
}

function read({ medium, graph, side }: Network): TextNetwork {
  const { config, tokenizer, tokenizerConfig } = side;
  if (medium !== 'text') throw new InputError('This needs a model that reads texts.');
  if (!tokenizer) {
    throw new InputError(
      "A text model needs its tokenizer.json beside it. Save it with tokenizer.save_pretrained(the model's folder).",
    );
  }
  checkInputs(graph);
  const special = {
    pad: spellingOf(tokenizerConfig?.pad_token),
    mask: spellingOf(tokenizerConfig?.mask_token),
  };
  const limit = Math.min(
    fixedLength(graph) ?? Infinity,
    limitIn(tokenizerConfig?.model_max_length) ?? USUAL_LIMIT,
    limitIn(config?.max_position_embeddings ?? config?.n_positions) ?? Infinity,
  );
  const network = { graph, tokenizer: readTokenizer(tokenizer, special), limit };
  if (roomOf(network) < 1)
    throw new InputError(`The model reads only ${limit} tokens, which leaves no room for text.`);
  return network;
}

export function textNetworkOf(network: Network): TextNetwork {
  if (!opened.has(network)) opened.set(network, read(network));
  return opened.get(network)!;
}

export async function textClassifierOf(network: Network, settings: NetworkSettings): Promise<Classifier> {
  const text = textNetworkOf(network);
  return { ...text, head: headOfNetwork(network, await classifierWidth(text), settings) };
}
