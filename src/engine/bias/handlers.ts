import type { BiasMethods } from '../../protocol/bias';
import type { Handlers } from '../request';
import { dataBias } from './data-bias';
import { describeColumn } from './describe-column';
import { individuals } from './individuals';
import { profile } from './profile';
import { proxies } from './proxies';
import { removeAndRetrain } from './retrain';
import { subgroups } from './subgroups';
import { revealTogether } from './together';
import { tryWithout } from './try-without';

export const biasHandlers: Handlers<BiasMethods> = {
  dataBias,
  describeColumn,
  individuals,
  profile,
  proxies,
  removeAndRetrain,
  revealTogether,
  subgroups,
  tryWithout,
};
