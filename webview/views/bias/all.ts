import type { Views } from '../view';
import { proxies } from './proxies';

export const biasViews: Views = {
  proxies: { tab: 'Proxies', title: 'Proxies', render: proxies },
};
