import { blaming } from '../../../core/errors';
import { chooseClass } from '../../../core/neural/classes';
import { classify } from '../../../core/text/classifier';
import { withSpecialTokens } from '../../../core/text/network';
import { readWords } from '../../../core/text/words';
import type { OnSpecimen } from '../../media/contract';
import type { ReadText } from '../contract';
import type { Network } from '../../../runtime/media/network';
import { specimenFor } from '../../media/handler/open';
import type { Opened, Request } from '../../../engine/request';

export type TextSource = Opened<OnSpecimen<unknown>['params']>;

/** Loaded when it is needed, so that other commands start sooner. */
const textRuntime = () => import('../../../runtime/media/text');

export const textNetworkFor = (model: string, network: Network) =>
  blaming(model, async () => (await textRuntime()).textNetworkOf(network));

/** One text, its classifier, and the class to explain. */
export async function classifiedText(source: TextSource, request: Request) {
  const { specimen, network, remembered } = await specimenFor(source, request);
  const { model, input: text, seed = 0 } = specimen;
  const classifier = await blaming(model, async () =>
    (await textRuntime()).textClassifierOf(network, specimen),
  );
  const { tokenizer, limit } = classifier;
  const { reading, ranked } = await remembered('reading', async () => {
    const reading = readWords(classifier, text);
    return { reading, ranked: await classify(classifier, reading.ids) };
  });
  const spelt = (ids: readonly number[]) => ids.map((id) => tokenizer.piece(id));
  const read: ReadText = {
    text,
    words: reading.words.map(({ start, end, ids }) => ({
      word: text.slice(start, end),
      start,
      end,
      tokens: spelt(ids),
    })),
    tokens: spelt(withSpecialTokens(tokenizer, reading.ids)),
    limit,
    unread: reading.unread,
  };
  return { classifier, reading, read, ranked, target: chooseClass(ranked, source.class), seed, remembered };
}
