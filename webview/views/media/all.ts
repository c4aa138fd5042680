import type { Views } from '../view';
import { inspect } from './inspect';
import { mistakes } from './mistakes';

export const mediaViews: Views = {
  mistakes: { tab: 'Fairness', title: 'Mistakes', render: mistakes, reads: ['image', 'text'] },
  inspect: { tab: 'Explain', title: 'Rows', render: inspect, reads: ['image', 'text'] },
};
