import type { ExplainMethods } from '../../protocol/explain';
import type { Handlers } from '../request';
import { exportFor } from './audiences/export';
import { counterfactuals } from './counterfactuals';
import { gradients, summarizeGradients } from './gradients';
import { lime, summarizeLime } from './lime';
import { listRows } from './list-rows';
import { decisionPath } from './path';
import { predict } from './predict';
import { explain, explainSample, interactions, summarize } from './shap';
import { trust } from './trust';
import { whatIf } from './what-if';

export const explainHandlers: Handlers<ExplainMethods> = {
  listRows,
  predict,
  explain,
  explainSample,
  interactions,
  summarize,
  lime,
  summarizeLime,
  gradients,
  summarizeGradients,
  decisionPath,
  counterfactuals,
  whatIf,
  trust,
  exportFor,
};
