import { basename, dirname, extname, join } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { methodOf, STAGES } from '../../core/mitigate/methods';
import { METHOD_TITLES } from '../../features/mitigate/document/options';
import type { CallOptions } from '../../protocol/channel';
import type { Choice } from '../../features/mitigate/contract';
import type { Plan } from '../../protocol/workspace';
import { locationOf, notebookSource, sourceOf, type Source } from '../hints/source';
import { withShortPaths } from '../text';
import type { Project } from '../workspace/project';

function shortened(error: unknown): never {
  if (error instanceof InputError) error.message = withShortPaths(error.message);
  throw error;
}

/** The worker writes the file, which may be as large as the data. */
export async function saveMitigation(
  { audit }: Plan,
  choice: Choice,
  { call }: Project,
  options: CallOptions,
) {
  const method = methodOf(choice.option)!;
  const name = `${basename(audit.data, extname(audit.data))}-${method}${STAGES[method] === 'after' ? '.json' : '.csv'}`;
  const target = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(join(dirname(audit.data), name)),
  });
  if (!target) return null;
  // The dialog has asked before replacing a file.
  const params = { ...choice, audit, out: target.fsPath, outScript: undefined, force: true };
  const { notes } = await call('saveMitigation', params, options).catch(shortened);
  return { path: withShortPaths(target.fsPath), notes };
}

/** VS Code does not mark or save the edits of a notebook that it has never shown. */
async function shownNotebook(uri: vscode.Uri): Promise<vscode.NotebookDocument> {
  const notebook = await vscode.workspace.openNotebookDocument(uri);
  if (!vscode.window.visibleNotebookEditors.some((editor) => editor.notebook === notebook))
    await vscode.window.showNotebookDocument(notebook, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  return notebook;
}

async function openSource(path: string | undefined): Promise<Source> {
  const uri = path === undefined ? undefined : vscode.Uri.file(path);
  const source =
    uri &&
    (/\.ipynb$/i.test(uri.path)
      ? notebookSource(await shownNotebook(uri))
      : sourceOf(await vscode.workspace.openTextDocument(uri)));
  if (!source) throw new InputError('No training script is known for this audit, so there is none to edit.');
  return source;
}

/** One change for each cell, from its first difference to its last, so that no part can be applied alone. */
function changeOf(before: string, after: string) {
  let [start, kept] = [0, 0];
  const most = Math.min(before.length, after.length);
  while (start < most && before[start] === after[start]) start++;
  start = before.slice(0, start).lastIndexOf('\n') + 1;
  while (start + kept < most && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

/** One cell at a time, from the top: the refactor preview would draw the changes of several as if all were in the first. */
async function offerEdits(
  source: Source,
  before: readonly string[],
  after: readonly string[],
  label: string,
) {
  for (const [cell, wanted] of after.entries()) {
    if (wanted === before[cell]) continue;
    if (source.cells[cell].getText() !== before[cell]) return;
    const { text, ...span } = changeOf(before[cell], wanted);
    const { uri, range } = locationOf(source, { cell, ...span });
    const edit = new vscode.WorkspaceEdit();
    edit.replace(uri, range, text, { label, needsConfirmation: true });
    await vscode.workspace.applyEdit(edit, { isRefactoring: true });
    if (source.cells[cell].getText() !== wanted) return;
  }
}

/** Shows the edit in the refactor preview. Nothing changes until the user applies it there. */
export async function previewMitigation(
  { audit }: Plan,
  choice: Choice,
  { call }: Project,
  options: CallOptions,
) {
  const source = await openSource(audit.script);
  const cells = source.cells.map((cell) => cell.getText());
  const edited = await call('mitigatedScript', { ...choice, audit, cells }, options).catch(shortened);
  if (source.cells.some((cell, at) => cell.getText() !== cells[at]))
    throw new InputError('The script changed while the edit was being prepared. Try again.');
  // Not awaited: it settles only when the user has decided.
  void offerEdits(source, cells, edited.cells, METHOD_TITLES[methodOf(choice.option)!]);
  return { notes: edited.notes };
}
