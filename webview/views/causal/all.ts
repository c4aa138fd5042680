import type { Views } from '../view';

export const causalViews: Views = {};
