import type { Methods } from '../protocol/methods';
import { listRows } from './explain/list-rows';
import { predict } from './explain/predict';
import { explain, explainSample, interactions, summarize } from './explain/shap';
import { audit } from './fairness/audit';
import { describeColumn } from './fairness/describe-column';
import { profile } from './fairness/profile';
import { proxies } from './fairness/proxies';
import { tryWithout } from './fairness/try-without';
import type { Handler } from './request';
import { listColumns, rowAtLine } from './workspace/columns';
import { savePlan } from './workspace/config-file';
import { discover } from './workspace/discover';
import { planCommand } from './workspace/plan-command';
import { planFits, scan } from './workspace/plan-fits';
import { scriptNeeds } from './workspace/scripts';

export const HANDLERS: { readonly [Name in keyof Methods]: Handler<Name> } = {
  audit,
  proxies,
  profile,
  describeColumn,
  tryWithout,

  predict,
  explain,
  explainSample,
  summarize,
  interactions,
  listRows,

  discover,
  planCommand,
  scan,
  planFits,
  scriptNeeds,
  listColumns,
  rowAtLine,
  savePlan,
};
