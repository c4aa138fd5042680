import { biasViews } from './bias/all';
import { effectsViews } from './effects/all';
import { explainViews } from './explain/all';
import { fairnessViews } from './fairness/all';
import type { Views } from './view';

/** In the order of their tabs. */
export const VIEWS: Views = { ...fairnessViews, ...biasViews, ...explainViews, ...effectsViews };
