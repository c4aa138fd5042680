import type { Verdict } from '../../src/core/fairness/gap';
import { h, type Child } from './dom';

interface Rows {
  readonly head: readonly string[];
  readonly rows: readonly (readonly Child[])[];
}

export const table = ({ head, rows }: Rows): HTMLElement =>
  h(
    'div',
    { class: 'scroller', tabindex: '0' },
    h(
      'table',
      {},
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          head.map((title) => h('th', { scope: 'col' }, title)),
        ),
      ),
      h(
        'tbody',
        {},
        rows.map(([first, ...rest]) =>
          h(
            'tr',
            {},
            h('th', { scope: 'row' }, first),
            rest.map((cell) => h('td', {}, cell)),
          ),
        ),
      ),
    ),
  );

/** A chart's figures as text, a click away. */
export const foldedTable = (rows: Rows, title = 'Table'): HTMLElement =>
  h('details', {}, h('summary', {}, title), table(rows));

const MARKS: Record<Verdict, string> = { pass: '✓', fail: '✗', inconclusive: '?' };

/** The mark and the word carry the meaning; the colour only helps. */
export const verdictBadge = (verdict: Verdict): HTMLElement =>
  h('span', { class: `verdict ${verdict}` }, `${MARKS[verdict]} ${verdict}`);
