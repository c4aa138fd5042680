import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { retrainingLines } from '../../features/hints/document/columns';
import type { Plan } from '../../protocol/workspace';
import { signalOf } from '../signal';
import { withoutLinks, withShortPaths } from '../text';
import type { Project } from '../workspace/project';
import type { OpenScript } from './open-script';
import { locationOf } from './source';

async function forecast(plan: Plan | undefined, column: string, { call }: Project): Promise<string> {
  if (!plan) return 'Without the data, what this does to the gap cannot be estimated.';
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: withoutLinks(`Retraining a stand-in without ${column}`),
    cancellable: true,
  };
  try {
    const { before, after } = await vscode.window.withProgress(options, (_, token) =>
      call('tryWithout', { audit: plan.audit, column }, { signal: signalOf(token) }),
    );
    return [
      'A stand-in model, retrained without it, on held-out rows:',
      ...retrainingLines(before, after),
    ].join('\n');
  } catch (error) {
    if (error instanceof InputError)
      return `What this does to the gap cannot be estimated. ${withShortPaths(messageOf(error))}`;
    throw error;
  }
}

/** Shows what retraining without the feature does, since that can widen a gap, and then edits the script. */
export async function dropFeature(
  script: OpenScript,
  fitIndex: number,
  column: string,
  project: Project,
): Promise<void> {
  const { dropFeatureEdit } = await import('../../script/drop-feature');
  const editsNow = async () => {
    await script.analyse();
    const cells = script.source.cells.map((cell) => cell.getText());
    return dropFeatureEdit(cells, script.reader.environment, fitIndex, column);
  };
  // A refusal comes before the wait.
  await editsNow();
  const detail = await forecast(script.hints()[fitIndex]?.run?.plan, column, project);
  if (
    !(await vscode.window.showInformationMessage(
      `Drop ${column} from the features?`,
      { modal: true, detail },
      'Drop it',
    ))
  )
    return;
  const edit = new vscode.WorkspaceEdit();
  for (const { span, text } of await editsNow()) {
    const { uri, range } = locationOf(script.source, span);
    edit.replace(uri, range, text);
  }
  await vscode.workspace.applyEdit(edit);
}
