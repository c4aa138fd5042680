import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { listed } from '../../present/format';
import { interpreterFor } from './interpreter';
import type { Project } from '../workspace/project';

/** The only way for the editor to run code from the workspace: a trusted workspace, and a yes to each file. */
export async function allowPython(files: readonly string[], project: Project): Promise<void> {
  if (!vscode.workspace.isTrusted)
    throw new InputError('Running a model in Python executes its code, so it needs a trusted workspace.');
  const interpreter = await vscode.window.showInputBox({
    title: 'Which Python has the packages that this model needs?',
    value: await interpreterFor(files[0], project.scopeOf(files[0]).root),
    ignoreFocusOut: true,
  });
  if (!interpreter) return;
  const detail = `${interpreter} will load ${listed(files)}, and again after any change, until this window closes. Loading a file runs any code that it contains, with your permissions.`;
  const question = `Run ${listed(files.map((file) => vscode.workspace.asRelativePath(file)))} in Python?`;
  if (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Run it'))
    await project.allowPython(files, interpreter);
}
