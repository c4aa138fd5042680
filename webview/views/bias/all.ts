import type { Views } from '../view';
import { dataBias } from '../data-bias';
import { individuals } from '../individuals';
import { proxies } from '../proxies';
import { retraining } from './retraining';
import { subgroups } from '../subgroups';
import { gapWaterfall } from './waterfall';

export const biasViews: Views = {
  'data-bias': { tab: 'Fairness', title: 'Data', render: dataBias, needsOnlyData: true },
  subgroups: { tab: 'Fairness', title: 'Subgroups', render: subgroups },
  individuals: { tab: 'Fairness', title: 'Individuals', render: individuals },
  proxies: { tab: 'Proxies', title: 'Proxies', render: proxies },
  'gap-waterfall': { tab: 'Proxies', title: 'Gap waterfall', render: gapWaterfall },
  retraining: { tab: 'Proxies', title: 'Remove and retrain', render: retraining },
};
