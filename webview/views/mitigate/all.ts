import type { Views } from '../view';
import { mitigate } from './mitigate';

export const mitigateViews: Views = {
  mitigate: { tab: 'Mitigate', title: 'Mitigate', render: mitigate },
};
