import type { Views } from '../view';
import { compare } from './compare';
import { drift } from './drift';
import { feedback, periods } from './over-time';
import { runs } from './runs';

export const historyViews: Views = {
  runs: { tab: 'History', title: 'Runs', render: runs },
  compare: { tab: 'History', title: 'Compare', render: compare },
  drift: { tab: 'History', title: 'Drift', render: drift },
  periods: { tab: 'History', title: 'By period', render: periods },
  feedback: { tab: 'History', title: 'Feedback loop', render: feedback },
};
