import type { Views } from '../view';

export const effectsViews: Views = {};
