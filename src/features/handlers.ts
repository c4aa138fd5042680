import { savePlan } from '../engine/workspace/config-file';
import { saveReasons } from './audiences/handler/declined';
import { exportFor } from './audiences/handler/export';
import { causalChoices } from './causal/handler/choices';
import { causal } from './causal/handler/estimate';
import { dataBias } from './data-bias/handler';
import { effects, pairEffects } from './effects/handler/curves';
import { decomposeModel } from './effects/handler/decompose';
import { dependence } from './effects/handler/dependence';
import { listFeatures } from './effects/handler/features';
import { importance } from './effects/handler/importance';
import { surrogate } from './effects/handler/surrogate';
import { counterfactuals } from './explain/handler/counterfactuals';
import { gradients, summarizeGradients } from './explain/handler/gradients';
import { lime, summarizeLime } from './explain/handler/lime';
import { listRows } from './explain/handler/list-rows';
import { decisionPath } from './explain/handler/path';
import { predict } from './explain/handler/predict';
import { trust } from './explain/handler/trust';
import { whatIf } from './explain/handler/what-if';
import { impact } from './fairness/handler/impact';
import { performance } from './fairness/handler/performance';
import { tradeoff } from './fairness/handler/tradeoff';
import { tryWithout } from './hints/handler/try-without';
import { compare } from './history/handler/compare';
import { drift } from './history/handler/drift';
import { describeRun, history } from './history/handler/runs';
import { periods, feedback } from './history/handler/timelines';
import { classifyImage, explainImage, rateHeatMap } from './images/handler';
import { individuals } from './individuals/handler/individuals';
import { mistakes } from './media/handler/mistakes';
import { mitigations } from './mitigate/handler/mitigations';
import { saveMitigation } from './mitigate/handler/save';
import { mitigatedScript } from './mitigate/handler/script';
import { removeAndRetrain, revealTogether } from './proxies/handler/retrain';
import { report } from './report/handler/report';
import { observe } from './run/handler/observe';
import { subgroups } from './subgroups/handler';
import { textAttention } from './text/handler/attention';
import { textClasses, explainText, textDeletion } from './text/handler/explain';
import { probeText, wordLists } from './text/handler/lists';
import { swapTest } from './text/handler/swap';
import { FIRST_HANDLERS } from './first-handlers';
import type { OpenAudit } from '../engine/open/audit';
import type { Handlers, Request } from '../engine/request';

/** A handler whose answers are kept until the audit or its files change. */
const cached =
  <Params extends { audit: OpenAudit }, Result>(
    name: string,
    handler: (params: Params, request: Request) => Promise<Result>,
  ) =>
  (params: Params, request: Request): Promise<Result> =>
    params.audit.remember(name, [], { ...params, audit: undefined }, (audit) =>
      handler({ ...params, audit }, request),
    );

/** Every method of the engine. The compiler holds this list to the contracts. */
export const HANDLERS: Handlers = {
  ...FIRST_HANDLERS,
  impact,
  performance,
  tradeoff,
  dataBias,
  subgroups,
  individuals,
  revealTogether,
  removeAndRetrain,
  tryWithout,
  listRows,
  predict,
  lime,
  summarizeLime,
  gradients,
  summarizeGradients,
  decisionPath,
  counterfactuals,
  whatIf,
  trust,
  exportFor,
  saveReasons,
  listFeatures,
  effects: cached('effects', effects),
  pairEffects: cached('pairEffects', pairEffects),
  dependence: cached('dependence', dependence),
  importance: cached('importance', importance),
  decompose: cached('decompose', decomposeModel),
  surrogate: cached('surrogate', surrogate),
  classifyImage,
  explainImage,
  rateHeatMap,
  mistakes,
  textClasses,
  explainText,
  textDeletion,
  textAttention,
  swapTest,
  probeText,
  wordLists,
  mitigations,
  saveMitigation,
  mitigatedScript,
  describeRun,
  history,
  compare,
  drift,
  periods,
  feedback,
  causal,
  causalChoices,
  report,
  observe,
  savePlan,
};
