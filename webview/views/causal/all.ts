import type { Views } from '../view';
import { causal } from './causal';

export const causalViews: Views = {
  causal: { tab: 'Causal', title: 'Causal', render: causal, needsOnlyData: true },
};
