import { lead } from '../../ui/dom';
import type { ListedView, View } from '../view';

const NO_MODEL =
  'Explanations need the model itself, and this audit has only its saved outputs. Put the model file in the workspace.';

export const underExplain = (title: string, render: View): ListedView => ({
  tab: 'Explain',
  title,
  hasClass: true,
  render: (view) => (view.subject.hasModel ? render(view) : lead(NO_MODEL)),
});
