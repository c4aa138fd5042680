import type { BiasMethods } from '../../protocol/bias';
import type { Handlers } from '../request';
import { describeColumn } from './describe-column';
import { profile } from './profile';
import { proxies } from './proxies';
import { tryWithout } from './try-without';

export const biasHandlers: Handlers<BiasMethods> = { describeColumn, profile, proxies, tryWithout };
