import type { MediaMethods } from '../../protocol/media';
import type { Handlers } from '../request';

export const mediaHandlers: Handlers<MediaMethods> = {};
