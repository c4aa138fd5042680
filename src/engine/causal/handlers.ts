import type { CausalMethods } from '../../protocol/causal';
import type { Handlers } from '../request';

export const causalHandlers: Handlers<CausalMethods> = {};
