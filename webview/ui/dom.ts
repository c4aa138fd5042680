import { withIsolatedNames } from './bidi';

export type Child = Node | string | false | null | undefined | readonly Child[];

const isolate = (name: string) => Object.assign(document.createElement('bdi'), { textContent: name });

function nodesOf(child: Child): (Node | string)[] {
  if (!child) return [];
  if (typeof child === 'string') return withIsolatedNames(child, isolate);
  return child instanceof Node ? [child] : child.flatMap(nodesOf);
}

export const setContent = (element: Element, ...children: Child[]): void =>
  element.replaceChildren(...nodesOf(children));

/** Strings only ever become text nodes, so nothing from a user's file can become markup. */
export function h(
  tag: string,
  attributes: Record<string, string | undefined> = {},
  ...children: Child[]
): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, value);
  setContent(element, children);
  return element;
}

export const lead = (sentence: string): HTMLElement => h('p', { class: 'lead' }, sentence);
export const aside = (sentence: string): HTMLElement => h('p', { class: 'aside' }, sentence);
export const section = (title: string, ...children: Child[]): HTMLElement =>
  h('section', {}, h('h2', {}, title), children);
export const notice = (sentence: string): HTMLElement => h('p', { class: 'notice' }, sentence);
export const problem = (sentence: string): HTMLElement => h('p', { class: 'error', role: 'alert' }, sentence);
export const list = (kind: 'ul' | 'ol', items: readonly Child[], className?: string): HTMLElement =>
  h(
    kind,
    { class: className },
    items.map((item) => h('li', {}, item)),
  );
/** A control for each column, of which there may be hundreds. */
export const fields = (label: string, controls: readonly Child[]): HTMLElement =>
  h('div', { class: 'fields', role: 'group', 'aria-label': label }, controls);
export const toolbar = (...children: Child[]): HTMLElement => h('div', { class: 'toolbar' }, children);
