import { listColumns, countHeldOut, rowAtLine } from '../engine/workspace/columns';
import { discover } from '../engine/workspace/discover';
import { findNetworks } from '../engine/workspace/networks';
import { planCommand } from '../engine/workspace/plan-command';
import { planFits, scan } from '../engine/workspace/plan-fits';
import { scriptNeeds } from '../engine/workspace/scripts';
import { explain, explainSample, interactions, summarize } from './explain/handler/shap';
import { audit } from './fairness/handler/audit';
import { describeColumn, profile } from './hints/handler/describe-column';
import { keptPromise } from './mitigate/handler/promise';
import { proxies } from './proxies/handler/proxies';
import { basisOf } from '../engine/open/basis';
import type { Handlers } from '../engine/request';

/** What a cold start waits for. The code of every other method is loaded when one is first called. */
export const FIRST_HANDLERS = {
  basis: (params) => basisOf(params.audit),
  audit,
  keptPromise,
  proxies,
  describeColumn,
  profile,
  explain,
  explainSample,
  interactions,
  summarize,
  listColumns,
  countHeldOut,
  rowAtLine,
  discover,
  findNetworks,
  planCommand,
  planFits,
  scan,
  scriptNeeds,
} satisfies Partial<Handlers>;
