import { lead } from '../ui/dom';
import { audiences } from './audiences';
import { causal } from './causal/causal';
import { dataBias } from './data-bias';
import { decomposition, importance, surrogate } from './effects/whole-model';
import { effects } from './effects/effects';
import { explain } from './explain/explain';
import { counterfactuals, gradients, interactions, lime, path, trust } from './explain/methods';
import { whatIf } from './explain/what-if';
import { choose } from './fairness/choose';
import { fairness, impact, overview, performance } from './fairness/fairness';
import { compare, drift, feedback, periods, runs } from './history';
import { individuals } from './individuals';
import { inspect } from './media/inspect';
import { mistakes } from './media/mistakes';
import { mitigate } from './mitigate/mitigate';
import { gapWaterfall, proxies, retraining } from './proxies';
import { subgroups } from './subgroups';
import { swaps } from './text/bias';
import type { ListedView, View, Views } from './view';

const NO_MODEL =
  'Explanations need the model itself, and this audit has only its saved outputs. Put the model file in the workspace.';

const underExplain = (title: string, render: View): ListedView => ({
  tab: 'Explain',
  title,
  hasClass: true,
  reads: ['columns'],
  render: (view) => (view.subject.hasModel ? render(view) : lead(NO_MODEL)),
});

const ofRow = (title: string, render: View): ListedView => ({
  ...underExplain(title, render),
  explainsRow: true,
});

/** In the order of their tabs. */
export const VIEWS: Views = {
  overview: { tab: 'Overview', title: 'Overview', render: overview },
  fairness: { tab: 'Fairness', title: 'Criteria', render: fairness },
  choose: { tab: 'Fairness', title: 'Choose a criterion', render: choose },
  performance: { tab: 'Fairness', title: 'Performance', render: performance },
  impact: { tab: 'Fairness', title: 'Impact ratios', render: impact },

  'data-bias': { tab: 'Fairness', title: 'Data', render: dataBias, needsOnlyData: true },
  subgroups: { tab: 'Fairness', title: 'Subgroups', render: subgroups },
  individuals: { tab: 'Fairness', title: 'Individuals', render: individuals, reads: ['columns'] },
  proxies: { tab: 'Proxies', title: 'Proxies', render: proxies, reads: ['columns'] },
  'gap-waterfall': { tab: 'Proxies', title: 'Gap waterfall', render: gapWaterfall, reads: ['columns'] },
  retraining: { tab: 'Proxies', title: 'Remove and retrain', render: retraining, reads: ['columns'] },

  mistakes: { tab: 'Fairness', title: 'Mistakes', render: mistakes, reads: ['image', 'text'] },
  inspect: { tab: 'Explain', title: 'Rows', render: inspect, reads: ['image', 'text'] },

  swaps: { tab: 'Fairness', title: 'Swap test', render: swaps, reads: ['text'] },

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

  importance: underExplain('Importance', importance),
  effects: underExplain('Effects', effects),
  decomposition: underExplain('Decomposition', decomposition),
  surrogate: underExplain('Rules', surrogate),

  mitigate: { tab: 'Mitigate', title: 'Mitigate', render: mitigate, reads: ['columns'] },

  runs: { tab: 'History', title: 'Runs', render: runs },
  compare: { tab: 'History', title: 'Compare', render: compare },
  drift: { tab: 'History', title: 'Drift', render: drift, reads: ['columns'] },
  periods: { tab: 'History', title: 'By period', render: periods },
  feedback: { tab: 'History', title: 'Feedback loop', render: feedback },

  causal: { tab: 'Causal', title: 'Causal', render: causal, needsOnlyData: true },
};
