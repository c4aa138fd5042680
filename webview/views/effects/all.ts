import { underExplain } from '../explain/under-explain';
import type { Views } from '../view';
import { decomposition } from './decomposition';
import { effects } from './effects';
import { importance } from './importance';
import { surrogate } from './surrogate';

export const effectsViews: Views = {
  importance: underExplain('Importance', importance),
  effects: underExplain('Effects', effects),
  decomposition: underExplain('Decomposition', decomposition),
  surrogate: underExplain('Rules', surrogate),
};
