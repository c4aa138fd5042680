import type { Deletion } from '../../src/core/explain/parts/deletion';
import { deletionSentence, deletionTable } from '../../src/features/media/document/deletion';
import { figure } from '../../src/present/format';
import { percentTick } from '../charts/axes';
import { chart } from '../charts/chart';
import { lines } from '../charts/lines';
import { aside, h, section } from '../ui/dom';
import { foldedTable } from '../ui/table';

/** `parts` is a plural, such as "words", and `names` has one for each explanation. */
export function deletionSection(
  deletion: Deletion,
  parts: string,
  className: string,
  names: readonly string[],
): HTMLElement {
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
    h('p', {}, deletionSentence(deletion, parts, className)),
    chart(lines('Deletion curves', series, x, y)),
    aside(
      'The grey line is a random order. The sooner a curve falls below it, the more faithful the explanation.',
    ),
    foldedTable(deletionTable(deletion, parts, names)),
  );
}
