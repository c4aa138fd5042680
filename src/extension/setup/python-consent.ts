import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { setting } from '../settings';
import type { Project } from '../workspace/project';

/** The only way for the editor to run code from the workspace: a trusted workspace, and a yes to this file. */
export async function allowPython(model: string, project: Project): Promise<void> {
  if (!vscode.workspace.isTrusted)
    throw new InputError('Running a model in Python executes its code, so it needs a trusted workspace.');
  const interpreter = await vscode.window.showInputBox({
    title: 'Which Python has the packages that this model needs?',
    value: setting('pythonPath'),
    ignoreFocusOut: true,
  });
  if (!interpreter) return;
  const detail = `${interpreter} will load ${model}, and again whenever that file changes, until this window closes. Loading it runs any code that it contains, with your permissions.`;
  const question = `Run ${vscode.workspace.asRelativePath(model)} in Python?`;
  if (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Run it'))
    await project.allowPython(model, interpreter);
}
