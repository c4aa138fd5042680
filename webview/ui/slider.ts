import { h } from './dom';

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
