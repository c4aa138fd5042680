import type { Deletion } from '../../../core/explain/parts/deletion';
import { figure, percent, points } from '../../../present/format';
import { aside, folded, onPage, section, type Document, type TextTable } from '../../../present/document';
import { percentTick, lineChart } from '../../../present/charts';

/** A gain in probability below this shows no order to be better. */
const LEAST_GAIN = 0.01;

/** Of the first explanation. `parts` is a plural: "words". */
function deletionSentence({ ranked: [{ gain }] }: Deletion, parts: string, className: string): string {
  const start = `Removing ${parts} in this order lowers the probability of ${className}`;
  if (Math.abs(gain) < LEAST_GAIN)
    return `${start} about as fast as a random order does, so the test does not support the explanation.`;
  return gain > 0
    ? `${start} faster than a random order does, by ${points(gain)} on average.`
    : `${start} more slowly than a random order does, by ${points(gain)} on average: do not rely on this explanation.`;
}

/** `names` has one for each explanation. */
const deletionTable = (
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

/** `parts` is a plural, such as "words", and `names` has one for each explanation. */
export function deletionSection(
  deletion: Deletion,
  parts: string,
  className: string,
  names: readonly string[],
): Document {
  const { steps, ranked, random } = deletion;
  const points = (scores: readonly number[]) => scores.map((y, at) => ({ x: steps[at], y }));
  const series = [
    ...ranked.map(({ scores }, at) => ({ name: names[at], points: points(scores) })),
    { name: 'Random order', points: points(random), style: 'guide' as const },
  ];
  const x = { title: `Removed ${parts}, the most supportive first`, format: figure, max: steps.at(-1) };
  const y = {
    title: `Probability of ${className}`,
    format: percentTick,
    min: 0,
    max: 1,
  };
  return section(
    'Deletion test',
    deletionSentence(deletion, parts, className),
    lineChart('Deletion curves', series, x, y),
    onPage(
      aside(
        'The grey line is a random order. The sooner a curve falls below it, the more faithful the explanation.',
      ),
    ),
    folded(deletionTable(deletion, parts, names)),
  );
}
