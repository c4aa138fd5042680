import type { Views } from '../view';
import { choose } from './choose';
import { fairness } from './fairness';
import { impact } from './impact';
import { overview } from './overview';
import { performance } from './performance';

export const fairnessViews: Views = {
  overview: { tab: 'Overview', title: 'Overview', render: overview },
  fairness: { tab: 'Fairness', title: 'Criteria', render: fairness },
  choose: { tab: 'Fairness', title: 'Choose a criterion', render: choose },
  performance: { tab: 'Fairness', title: 'Performance', render: performance },
  impact: { tab: 'Fairness', title: 'Impact ratios', render: impact },
};
