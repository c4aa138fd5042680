import { basename } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Plans } from '../plans';
import type { Project } from '../workspace/project';
import type { Panel } from './panel';

/** Opens the waterfall for the row under the cursor. */
export async function explainRowAtCursor(project: Project, plans: Plans, panel: Panel): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new InputError('Open a data file and put the cursor on a row first.');
  const { document, selection } = editor;
  const name = basename(document.fileName);
  if (document.isDirty) throw new InputError(`Save ${name} first: rows are explained as they are on disk.`);
  await project.ready();
  const candidates = plans.explaining(document.uri.fsPath);
  const plan = candidates.find(({ id }) => id === panel.currentPlanId) ?? candidates.at(0);
  if (!plan)
    throw new InputError(
      `No model is paired with ${name}. Choose it as an audit's data in the Evenhand view.`,
    );
  const row = await project.call('rowAtLine', { audit: plan.audit, line: selection.active.line });
  if (row === null) throw new InputError('This line holds no row of data.');
  panel.show(plan.id, { view: 'explain', row });
}
