import { dropdown } from './controls';
import { h, setContent, toolbar, type Child } from './dom';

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
