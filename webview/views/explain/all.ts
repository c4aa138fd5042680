import type { Views } from '../view';
import { audiences } from './audiences';
import { counterfactuals } from './counterfactuals';
import { explain } from './explain';
import { gradients } from './gradients';
import { interactions } from './interactions';
import { lime } from './lime';

import { path } from './path';
import { trust } from './trust';
import { underExplain } from './under-explain';
import { whatIf } from './what-if';

export const explainViews: Views = {
  explain: underExplain('Rows', explain),
  interactions: underExplain('Interactions', interactions),
  lime: underExplain('LIME', lime),
  gradients: { ...underExplain('Gradients', gradients), needs: 'gradients' },
  path: { ...underExplain('Path', path), needs: 'trees' },
  counterfactuals: underExplain('Counterfactuals', counterfactuals),
  whatIf: underExplain('What if', whatIf),
  trust: underExplain('Trust', trust),
  // A letter is about the class that the person was given.
  audiences: { ...underExplain('Audiences', audiences), hasClass: false },
};
