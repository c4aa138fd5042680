import type { WorkspaceMethods } from '../../protocol/workspace';
import type { Handlers } from '../request';
import { countHeldOut, listColumns, rowAtLine } from './columns';
import { savePlan } from './config-file';
import { discover } from './discover';
import { findNetworks } from './networks';
import { planCommand } from './plan-command';
import { planFits, scan } from './plan-fits';
import { scriptNeeds } from './scripts';

export const workspaceHandlers: Handlers<WorkspaceMethods> = {
  listColumns,
  countHeldOut,
  rowAtLine,
  savePlan,
  discover,
  findNetworks,
  planCommand,
  planFits,
  scan,
  scriptNeeds,
};
