import type { View, Views } from '../view';
import { audiences } from './audiences';
import { counterfactuals } from './counterfactuals';
import { explain } from './explain';
import { gradients } from './gradients';
import { lime } from './lime';
import { needingModel } from './one-row';
import { path } from './path';
import { trust } from './trust';
import { whatIf } from './what-if';

const titled = (title: string, render: View) => ({ tab: 'Explain', title, render: needingModel(render) });

export const explainViews: Views = {
  explain: titled('Rows', explain),
  lime: titled('LIME', lime),
  gradients: titled('Gradients', gradients),
  path: titled('Path', path),
  counterfactuals: titled('Counterfactuals', counterfactuals),
  whatIf: titled('What if', whatIf),
  trust: titled('Trust', trust),
  audiences: titled('Audiences', audiences),
};
