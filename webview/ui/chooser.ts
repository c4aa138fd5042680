import { dropdown } from './controls';
import { h, setContent, toolbar, type Child } from './dom';

/** A slider over named stops. The toolkit has none, so this is the browser's own. */
export function slider(
  label: string,
  stops: readonly string[],
  first: number,
  onMove: (stop: number) => void,
): HTMLElement {
  const range = { type: 'range', min: '0', max: String(stops.length - 1), value: String(first) };
  const input = h('input', {
    ...range,
    'aria-label': label,
    'aria-valuetext': stops[first],
  }) as HTMLInputElement;

  input.addEventListener('input', () => {
    input.setAttribute('aria-valuetext', stops[input.valueAsNumber]);
    onMove(input.valueAsNumber);
  });
  return h('div', { class: 'toolbar' }, h('span', { 'aria-hidden': 'true' }, label), input);
}

/** A dropdown over content that follows it. With one choice there is nothing to choose, and no dropdown. */
export function chooser(
  label: string,
  choices: readonly string[],
  first: number,
  render: (index: number) => Child,
): Child {
  const content = h('div', {}, render(first));
  const show = (index: number) => setContent(content, render(index));
  return [choices.length > 1 && toolbar(dropdown(label, choices, first, show)), content];
}
