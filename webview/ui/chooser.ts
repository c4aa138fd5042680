import { dropdown } from './controls';
import { h, nodesOf, toolbar, type Child } from './dom';

/** A dropdown over content that follows it. With one choice there is nothing to choose, and no dropdown. */
export function chooser(
  label: string,
  choices: readonly string[],
  first: number,
  render: (index: number) => Child,
): Child {
  const content = h('div', {}, render(first));
  const show = (index: number) => content.replaceChildren(...nodesOf([render(index)]));
  return [choices.length > 1 && toolbar(dropdown(label, choices, first, show)), content];
}
