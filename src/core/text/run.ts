import type { Job } from '../job';
import type { Tensor } from '../model/neural-graph';
import { feedsOf, fixedLength, type Ids, type TextNetwork } from './network';

/** Enough to keep matrix products efficient, and few enough to cancel between batches. */
const BATCH_TOKENS = 512;

/**
 * Runs texts of equal length together. Nothing is padded, so no work is wasted and a text's answer does not
 * depend on its neighbours. `read` is given each text's own logits and their dimensions.
 */
export async function runTexts<T>(
  network: TextNetwork,
  texts: readonly Ids[],
  read: (logits: Tensor, text: number) => T,
  job: Job,
): Promise<T[]> {
  const { graph, tokenizer } = network;
  const byLength = new Map<number, number[]>();
  let total = 0;
  texts.forEach((ids, text) => {
    const length =
      fixedLength(graph) ?? Math.max(1, tokenizer.before.length + ids.length + tokenizer.after.length);
    if (!byLength.get(length)?.push(text)) byLength.set(length, [text]);
    total += length;
  });
  const results = new Array<T>(texts.length);
  let done = 0;
  for (const [length, members] of byLength) {
    const batchSize = Math.ceil(members.length / Math.ceil((members.length * length) / BATCH_TOKENS));
    for (let start = 0; start < members.length; start += batchSize) {
      const batch = members.slice(start, start + batchSize);
      const feeds = feedsOf(
        network,
        batch.map((text) => texts[text]),
      );
      const [{ data, dims }] = await graph.evaluate(feeds, [graph.logits]);
      const size = data.length / batch.length;
      batch.forEach((text, at) => {
        results[text] = read({ data: data.subarray(at * size, (at + 1) * size), dims: dims.slice(1) }, text);
      });
      job.progress((done += batch.length * length) / total);
      await job.checkpoint();
    }
  }
  return results;
}
