import type { Views } from '../view';

export const historyViews: Views = {};
