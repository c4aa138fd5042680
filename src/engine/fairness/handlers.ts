import type { FairnessMethods } from '../../protocol/fairness';
import type { Handlers } from '../request';
import { audit } from './audit';

export const fairnessHandlers: Handlers<FairnessMethods> = { audit };
