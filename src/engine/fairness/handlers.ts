import type { FairnessMethods } from '../../protocol/fairness';
import { basisOf } from '../open/basis';
import type { Handlers } from '../request';
import { audit } from './audit';
import { impact } from './impact';
import { performance } from './performance';
import { tradeoff } from './tradeoff';

export const fairnessHandlers: Handlers<FairnessMethods> = {
  audit,
  basis: (params) => basisOf(params.audit),
  impact,
  performance,
  tradeoff,
};
