import type { MitigateMethods } from '../../protocol/mitigate';
import type { Handlers } from '../request';
import { mitigations } from './mitigations';
import { saveMitigation } from './save';
import { mitigatedScript } from './script';

export const mitigateHandlers: Handlers<MitigateMethods> = { mitigations, saveMitigation, mitigatedScript };
