import type * as vscode from 'vscode';
import { percent } from '../../present/format';
import { modelFiles } from '../../protocol/audit-files';
import { withShortPaths } from '../text';
import type { Run } from '../worker/run';

export interface Status {
  readonly icon: string;
  readonly text: string;
  readonly command: vscode.Command;
}

/** Why a run's results are not all in, and what a click does about it. */
export function statusOf({ status, progress, failure, plan }: Run): Status | undefined {
  const action = (icon: string, text: string, command: string, argument: unknown = plan.id): Status => ({
    icon,
    text,
    command: { title: text, command, arguments: [argument] },
  });
  if (status === 'waiting') return action('play', `Audit ${plan.title}`, 'evenhand.run');
  if (status === 'running') {
    const share = progress?.share === undefined ? '' : ` ${percent(progress.share)}`;
    return action('sync~spin', `${progress?.stage ?? 'Auditing'}…${share} · cancel`, 'evenhand.cancel');
  }
  const { unread } = plan.audit;
  if (failure?.name === 'NeedsPython' || unread?.needsPython)
    return action(
      'shield',
      'Only your Python can run this model · allow…',
      'evenhand.allowPython',
      unread ? [unread.model] : modelFiles(plan.audit),
    );
  const problem = failure?.message ?? (unread && `${unread.model}: ${unread.reason}`);
  return problem === undefined ? undefined : action('warning', withShortPaths(problem), 'evenhand.open');
}
