import type { Views } from '../view';
import { inspect } from './inspect';

export const mediaViews: Views = {
  inspect: { tab: 'Explain', title: 'Rows', render: inspect, reads: ['image', 'text'] },
};
