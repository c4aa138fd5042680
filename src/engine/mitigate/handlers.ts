import type { MitigateMethods } from '../../protocol/mitigate';
import type { Handlers } from '../request';

export const mitigateHandlers: Handlers<MitigateMethods> = {};
