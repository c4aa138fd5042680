import type { Deletion } from '../../../core/explain/parts/deletion';
import { percent, points } from '../../../present/format';
import type { TextTable } from '../../../present/document';

/** A gain in probability below this shows no order to be better. */
const LEAST_GAIN = 0.01;

/** Of the first explanation. `parts` is a plural: "words". */
export function deletionSentence({ ranked: [{ gain }] }: Deletion, parts: string, className: string): string {
  const start = `Removing ${parts} in this order lowers the probability of ${className}`;
  if (Math.abs(gain) < LEAST_GAIN)
    return `${start} about as fast as a random order does, so the test does not support the explanation.`;
  return gain > 0
    ? `${start} faster than a random order does, by ${points(gain)} on average.`
    : `${start} more slowly than a random order does, by ${points(gain)} on average: do not rely on this explanation.`;
}

/** `names` has one for each explanation. */
export const deletionTable = (
  { steps, random, ranked }: Deletion,
  parts: string,
  names: readonly string[],
): TextTable => ({
  head: [`Removed ${parts}`, ...names, 'Random order'],
  rows: steps.map((count, at) => [
    String(count),
    ...[...ranked.map(({ scores }) => scores), random].map((scores) => percent(scores[at], 1)),
  ]),
});
