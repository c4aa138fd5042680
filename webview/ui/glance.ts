import type { Glance } from '../../src/present/document';
import { h } from './dom';

function shape(tag: string, attributes: Record<string, string>, ...children: Element[]): Element {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Bars from zero with their intervals. Each has its name and figure as text, so it needs no axis and no table. */
export function glance({ title, bars }: Glance): HTMLElement {
  const ends = bars.flatMap(({ value, low, high }) => [value ?? 0, low ?? 0, high ?? 0]);
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const length = (size: number) => `${(100 * size) / (most - least || 1)}%`;
  const at = (value: number) => length(value - least);
  const rows = bars.map(({ name, value, low, high, tone = 'cool', text }) => {
    const weight = tone === 'warm' ? 'affected' : '';
    const size = value ?? 0;
    const bar = shape('rect', {
      class: tone,
      x: at(Math.min(0, size)),
      width: length(Math.abs(size)),
      height: '100%',
    });
    const whisker = shape('line', { x1: at(low ?? size), x2: at(high ?? size), y1: '50%', y2: '50%' });
    return [
      h('span', { class: weight }, name),
      shape('svg', { 'aria-hidden': 'true' }, bar, whisker),
      h('span', { class: `value ${weight}` }, text),
    ];
  });
  return h('figure', { class: 'glance' }, h('figcaption', {}, title), rows);
}
