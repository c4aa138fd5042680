import * as toolkit from '@vscode/webview-ui-toolkit';
import { h, type Child } from './dom';

toolkit
  .provideVSCodeDesignSystem()
  .register(
    toolkit.vsCodeButton(),
    toolkit.vsCodeDropdown(),
    toolkit.vsCodeOption(),
    toolkit.vsCodePanels(),
    toolkit.vsCodePanelTab(),
    toolkit.vsCodePanelView(),
    toolkit.vsCodeProgressRing(),
    toolkit.vsCodeTextField(),
  );

type Appearance = 'primary' | 'secondary';

export function button(
  label: string,
  onClick: () => unknown,
  appearance: Appearance = 'secondary',
): HTMLElement {
  const element = h('vscode-button', { appearance }, label);
  element.addEventListener('click', () => void onClick());
  return element;
}

/** A button that reads as a link, for moving about the panel. */
export function link(label: Child, onClick: () => unknown, description?: string): HTMLElement {
  const element = h('button', { class: 'link', 'aria-label': description }, label);
  element.addEventListener('click', () => void onClick());
  return element;
}

const labelled = (label: string, control: HTMLElement) =>
  h('div', { class: 'field' }, h('span', { 'aria-hidden': 'true' }, label), control);

export function dropdown(
  label: string,
  choices: readonly string[],
  chosen: number,
  onChoose: (index: number) => void,
): HTMLElement {
  const options = choices.map((text, at) =>
    h('vscode-option', { value: String(at), selected: at === chosen ? '' : undefined }, text),
  );
  const element = h('vscode-dropdown', { 'aria-label': label }, options) as toolkit.Dropdown;
  element.addEventListener('change', () => onChoose(Number(element.value)));
  return labelled(label, element);
}

export function textField(label: string, value: string, onEnter: (text: string) => void): HTMLElement {
  // The toolkit names a field after its content, whatever its aria-label.
  const element = h('vscode-text-field', { value, size: '8' }, label) as toolkit.TextField;
  element.addEventListener('change', () => onEnter(element.value));
  return labelled(label, element);
}

export const spinner = (): HTMLElement => h('vscode-progress-ring');

export interface Tabs {
  readonly element: HTMLElement;
  /** Shows `content` under the tab, and empties the others. */
  show(title: string, content: HTMLElement): void;
}

export function tabs(titles: readonly string[], onChoose: (title: string) => void): Tabs {
  const views = titles.map((title) => h('vscode-panel-view', { id: `view-${title}` }));
  const heads = titles.map((title) => h('vscode-panel-tab', { id: title }, title));
  const element = h('vscode-panels', { 'aria-label': 'Views' }, heads, views) as toolkit.Panels;
  let current: string | undefined;
  element.addEventListener('change', ({ target }) => {
    if (target === element && element.activeid !== current) onChoose(element.activeid);
  });
  return {
    element,
    show(title, content) {
      current = title;
      element.setAttribute('activeid', title);
      views.forEach((view, at) => view.replaceChildren(...(titles[at] === title ? [content] : [])));
    },
  };
}

/** The views under one tab. */
export function pills(
  label: string,
  titles: readonly string[],
  current: number,
  onChoose: (index: number) => void,
): HTMLElement {
  const links = titles.map((title, at) => link(title, () => onChoose(at)));
  links[current]?.setAttribute('aria-current', 'page');
  return h('nav', { class: 'toolbar', 'aria-label': label }, links);
}
