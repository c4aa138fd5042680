export type Child = Node | string | false | null | undefined | readonly Child[];

export const nodesOf = (children: readonly Child[]): (Node | string)[] =>
  children.flatMap((child) =>
    !child ? [] : Array.isArray(child) ? nodesOf(child) : [child as Node | string],
  );

/** Strings only ever become text nodes, so nothing from a user's file can become markup. */
export function h(
  tag: string,
  attributes: Record<string, string | undefined> = {},
  ...children: Child[]
): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, value);
  element.append(...nodesOf(children));
  return element;
}

export const lead = (sentence: string): HTMLElement => h('p', { class: 'lead' }, sentence);
export const aside = (sentence: string): HTMLElement => h('p', { class: 'aside' }, sentence);
export const section = (title: string, ...children: Child[]): HTMLElement =>
  h('section', {}, h('h2', {}, title), children);
export const toolbar = (...children: Child[]): HTMLElement => h('div', { class: 'toolbar' }, children);
