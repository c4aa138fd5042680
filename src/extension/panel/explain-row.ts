import { basename } from 'node:path';
import * as vscode from 'vscode';
import { InputError, refusal } from '../../core/errors';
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
  const file = document.uri.fsPath;
  const paired = plans.explaining(file);
  const candidates = (
    paired.length > 0 ? paired : plans.all.filter(({ audit }) => audit.model && !audit.medium)
  ).toSorted((a, b) => +(b.id === panel.currentPlanId) - +(a.id === panel.currentPlanId));
  let refused: InputError | undefined;
  for (const plan of candidates) {
    const audit = paired.length > 0 ? plan.audit : { ...plan.audit, newRows: file };
    const row = await project.call('rowAtLine', { audit, line: selection.active.line });
    if (row === null) throw new InputError('This line holds no row of data.');
    if (paired.length > 0) return panel.show(plan.id, { view: 'explain', row });
    // The model for a file of new people is the first that can take it.
    const tried = await project.call('explain', { audit, rows: { first: row, last: row } }).catch(refusal);
    if (!(tried instanceof InputError)) return panel.showNewRow(plan.id, file, row);
    refused ??= tried;
  }
  throw refused ?? new InputError(`No saved model was found to explain ${name} with.`);
}
