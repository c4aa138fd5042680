import type { ExplainMethods } from '../../protocol/explain';
import type { Handlers } from '../request';
import { listRows } from './list-rows';
import { predict } from './predict';
import { explain, explainSample, interactions, summarize } from './shap';

export const explainHandlers: Handlers<ExplainMethods> = {
  listRows,
  predict,
  explain,
  explainSample,
  interactions,
  summarize,
};
