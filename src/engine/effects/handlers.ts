import type { EffectsMethods } from '../../protocol/effects';
import type { Handlers } from '../request';

export const effectsHandlers: Handlers<EffectsMethods> = {};
