import type { ListedView, View, Views } from '../view';
import { audiences } from '../audiences';
import { counterfactuals } from './counterfactuals';
import { explain } from './explain';
import { gradients } from './gradients';
import { interactions } from './interactions';
import { lime } from './lime';

import { path } from './path';
import { trust } from './trust';
import { underExplain } from './under-explain';
import { whatIf } from './what-if';

const ofRow = (title: string, render: View): ListedView => ({
  ...underExplain(title, render),
  explainsRow: true,
});

export const explainViews: Views = {
  explain: ofRow('Rows', explain),
  interactions: ofRow('Interactions', interactions),
  lime: ofRow('LIME', lime),
  gradients: { ...ofRow('Gradients', gradients), needs: 'gradients' },
  path: { ...ofRow('Path', path), needs: 'trees' },
  counterfactuals: ofRow('Counterfactuals', counterfactuals),
  whatIf: ofRow('What if', whatIf),
  trust: ofRow('Trust', trust),
  // A letter is about the class that the person was given.
  audiences: { ...ofRow('Audiences', audiences), hasClass: false },
};
