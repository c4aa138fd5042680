import type { Views } from '../view';
import { swaps } from './swaps';

export const textViews: Views = {
  swaps: { tab: 'Fairness', title: 'Swap test', render: swaps, reads: ['text'] },
};
