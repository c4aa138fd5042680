import { dirname, join, relative } from 'node:path';
import type { Ledger } from '../features/history/contract';
import type { Plan } from '../protocol/workspace';

/** Names an audit in a way that outlives retraining, and moving the project. */
export function auditKey({ audit, config }: Plan): string {
  const path = (file: string) => relative(dirname(config.file), file).replaceAll('\\', '/');
  const subject = audit.model === undefined ? (audit.score ?? audit.prediction) : path(audit.model);
  return audit.name ?? `${subject} on ${path(audit.data)}`;
}

/** In the project where the audit asks for that, and otherwise in `privateFolder`, if there is one. */
export function ledgerOf(plan: Plan, privateFolder?: string): Ledger | undefined {
  if (plan.audit.preview) return undefined;
  if (plan.audit.history)
    return { file: join(dirname(plan.config.file), '.evenhand', 'history.json'), key: auditKey(plan) };
  // One private file serves every folder of a workspace.
  return privateFolder === undefined
    ? undefined
    : { file: join(privateFolder, 'history.json'), key: join(dirname(plan.config.file), auditKey(plan)) };
}
