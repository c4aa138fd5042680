import { biasViews } from './bias/all';
import { effectsViews } from './effects/all';
import { explainViews } from './explain/all';
import { fairnessViews } from './fairness/all';
import { mitigateViews } from './mitigate/all';
import { historyViews } from './history/all';
import { causalViews } from './causal/all';
import type { Views } from './view';

/** In the order of their tabs. */
export const VIEWS: Views = {
  ...fairnessViews,
  ...biasViews,
  ...explainViews,
  ...effectsViews,
  ...mitigateViews,
  ...historyViews,
  ...causalViews,
};
