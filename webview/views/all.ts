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
import { fairness, performance } from './fairness/fairness';
import { compare, drift, feedback, periods, runs } from './history';
import { individuals } from './individuals';
import { inspect } from './media/inspect';
import { mistakes } from './media/mistakes';
import { mitigate } from './mitigate/mitigate';
import { proxies } from './proxies';
import { subgroups } from './subgroups';
import { swaps } from './text/bias';
import type { ListedView, View, Views } from './view';
import { overview } from './fairness/overview';

const NO_MODEL =
  'Explanations need the model itself, and this audit has only its saved outputs. Put the model file in the workspace.';

const underExplain = (title: string, method: string | undefined, render: View): ListedView => ({
  tab: 'Explain',
  title,
  method,
  hasClass: true,
  reads: ['columns'],
  render: (view) => (view.subject.hasModel ? render(view) : lead(NO_MODEL)),
});

const ofRow = (...parts: Parameters<typeof underExplain>): ListedView => ({
  ...underExplain(...parts),
  explainsRow: true,
});

const [WHY, CHANGE, RELIES] = ['Why this result', 'What would change it', 'What the model relies on'];

/** In the order of their tabs, each led by what most people need. */
export const VIEWS: Views = {
  overview: { tab: 'Overview', title: 'Overview', render: overview },
  fairness: { tab: 'Fairness', title: 'Gaps', render: fairness },
  choose: { tab: 'Fairness', title: 'Choose a criterion', render: choose },
  performance: { tab: 'Fairness', title: 'Performance', render: performance },

  'data-bias': { tab: 'Fairness', title: 'Data', render: dataBias, needsOnlyData: true },
  subgroups: { tab: 'Fairness', title: 'Subgroups', render: subgroups },
  individuals: { tab: 'Fairness', title: 'Individuals', render: individuals, reads: ['columns'] },
  proxies: { tab: 'Proxies', title: 'Proxies', render: proxies, reads: ['columns'] },

  mistakes: { tab: 'Fairness', title: 'Mistakes', render: mistakes, reads: ['image', 'text'] },
  inspect: { tab: 'Explain', title: 'Rows', render: inspect, reads: ['image', 'text'] },

  swaps: { tab: 'Fairness', title: 'Swap test', render: swaps, reads: ['text'] },

  explain: ofRow(WHY, 'SHAP', explain),
  interactions: ofRow(WHY, 'Interactions', interactions),
  lime: ofRow(WHY, 'LIME', lime),
  gradients: { ...ofRow(WHY, 'Gradients', gradients), needs: 'gradients' },
  path: { ...ofRow(WHY, 'Path', path), needs: 'trees' },
  trust: ofRow(WHY, 'Do the methods agree?', trust),
  counterfactuals: ofRow(CHANGE, 'Counterfactuals', counterfactuals),
  whatIf: ofRow(CHANGE, 'What if', whatIf),
  importance: underExplain(RELIES, 'Importance', importance),
  effects: underExplain(RELIES, 'Effects', effects),
  decomposition: underExplain(RELIES, 'Decomposition', decomposition),
  surrogate: underExplain(RELIES, 'Rules', surrogate),
  // A letter is about the class that the person was given.
  audiences: { ...ofRow('Audiences', undefined, audiences), hasClass: false },

  mitigate: { tab: 'Mitigate', title: 'Mitigate', render: mitigate, reads: ['columns'] },

  runs: { tab: 'History', title: 'Runs', render: runs },
  compare: { tab: 'History', title: 'Compare', render: compare },
  drift: { tab: 'History', title: 'Drift', render: drift, reads: ['columns'] },
  periods: { tab: 'History', title: 'By period', render: periods },
  feedback: { tab: 'History', title: 'Feedback loop', render: feedback },

  causal: { tab: 'Causal', title: 'Causal', render: causal, needsOnlyData: true },
};
