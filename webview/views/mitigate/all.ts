import type { Views } from '../view';

export const mitigateViews: Views = {};
