import type { Views } from '../view';
import { fairness } from './fairness';
import { overview } from './overview';

export const fairnessViews: Views = {
  overview: { tab: 'Overview', title: 'Overview', render: overview },
  fairness: { tab: 'Fairness', title: 'Criteria', render: fairness },
};
