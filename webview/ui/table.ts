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
