import type { Verdict } from '../../src/core/fairness/gap';
import { h, type Child } from './dom';

interface Rows {
  readonly head: readonly string[];
  readonly rows: readonly (readonly Child[])[];
}

/** More letters than this wrap. A name gives way early; a figure stays on one line with its interval. */
const MOST_ON_A_LINE = { name: 20, other: 30 };

function cell(tag: 'th' | 'td', content: Child, scope?: 'row' | 'col'): HTMLElement {
  const element = h(tag, { scope }, content);
  const most = MOST_ON_A_LINE[scope === 'row' ? 'name' : 'other'];
  if (element.textContent.length > most) element.className = 'long';
  return element;
}

export function table({ head, rows }: Rows): HTMLElement {
  const titles = head.map((title) => (title ? cell('th', title, 'col') : h('td')));
  const lines = rows.map(([first, ...rest]) =>
    h(
      'tr',
      {},
      cell('th', first, 'row'),
      rest.map((content) => cell('td', content)),
    ),
  );
  return h(
    'div',
    { class: 'scroller', tabindex: '0' },
    h('table', {}, h('thead', {}, h('tr', {}, titles)), h('tbody', {}, lines)),
  );
}

/** A chart's figures as text, a click away. Most are never opened, so none is built until it is. */
export function foldedTable(rows: Rows | (() => Rows), title = 'Table'): HTMLElement {
  const element = h('details', { class: 'figures' }, h('summary', {}, title));
  element.addEventListener(
    'toggle',
    () => element.append(table(typeof rows === 'function' ? rows() : rows)),
    { once: true },
  );
  return element;
}

const MARKS: Record<Verdict, string> = { pass: '✓', fail: '✗', inconclusive: '?' };

/** The mark and the word carry the meaning; the colour only helps. */
export const verdictBadge = (verdict: Verdict): HTMLElement =>
  h('span', { class: `verdict ${verdict}` }, `${MARKS[verdict]} ${verdict}`);
