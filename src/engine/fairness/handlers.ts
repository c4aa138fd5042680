import type { FairnessMethods } from '../../protocol/fairness';
import type { Handlers } from '../request';
import { audit } from './audit';
import { impact } from './impact';
import { performance } from './performance';
import { tradeoff } from './tradeoff';

export const fairnessHandlers: Handlers<FairnessMethods> = { audit, impact, performance, tradeoff };
