import { UNWATCHED, type Job } from '../../job';
import { maskWithout, scoreMasks, type Parts } from './parts';

/** Occlusion (Zeiler and Fergus, 2014): how far the score falls when each part alone is removed. */
export async function occlusionOfParts(
  parts: Parts,
  job: Job = UNWATCHED,
): Promise<{ score: number; values: number[] }> {
  const masks = Array.from({ length: parts.count }, (_, part) => maskWithout(parts.count, [part]));
  const [score, ...without] = await scoreMasks(parts, [maskWithout(parts.count), ...masks], job);
  return { score, values: without.map((other) => score - other) };
}
