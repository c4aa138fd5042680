import { h, type Child } from './dom';

interface Rows {
  readonly head: readonly string[];
  readonly rows: readonly (readonly Child[])[];
}

/** Text longer than this may break within a word. */
const LONGEST_UNBROKEN = 20;
const INTERVAL = /^(.+ )(\([\d\s.,–−+to]+\))$/;

function cell(tag: 'th' | 'td', content: Child, scope?: 'row' | 'col'): HTMLElement {
  const [, value, interval] = (typeof content === 'string' && INTERVAL.exec(content)) || [];
  if (interval) return h(tag, { scope }, value, h('span', { class: 'interval' }, interval));
  const element = h(tag, { scope }, content);
  if (element.textContent.length > LONGEST_UNBROKEN) element.className = 'long';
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
  const scroller = h(
    'div',
    { class: 'scroller', tabindex: '0' },
    h('table', {}, h('thead', {}, h('tr', {}, titles)), h('tbody', {}, lines)),
  );
  // A table is set tighter before it is left to scroll.
  new ResizeObserver(() =>
    requestAnimationFrame(
      () => scroller.scrollWidth > scroller.clientWidth && scroller.classList.add('tight'),
    ),
  ).observe(scroller);
  return scroller;
}
