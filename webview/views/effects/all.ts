import { lead } from '../../ui/dom';
import type { View, Views } from '../view';
import { decomposition } from './decomposition';
import { effects } from './effects';
import { importance } from './importance';
import { surrogate } from './surrogate';

const underExplain = (title: string, view: View): Views[string] => ({
  tab: 'Explain',
  title,
  render: (context) =>
    context.subject.hasModel
      ? view(context)
      : lead('This needs the model itself, and the audit has only its saved outputs.'),
});

export const effectsViews: Views = {
  importance: underExplain('Importance', importance),
  effects: underExplain('Effects', effects),
  decomposition: underExplain('Decomposition', decomposition),
  surrogate: underExplain('Rules', surrogate),
};
