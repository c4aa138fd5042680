import type { CausalMethods } from '../../protocol/causal';
import type { Handlers } from '../request';
import { causalChoices } from './choices';
import { causal } from './estimate';

export const causalHandlers: Handlers<CausalMethods> = { causal, causalChoices };
