import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { isImagePath } from '../../core/model/bind/medium';
import type { Medium } from '../../core/model/model';
import type { NetworkSpec } from '../../features/media/contract';
import { withoutIcons } from '../text';
import type { Project } from '../workspace/project';
import type { Panel } from './panel';

/** The image that was clicked, or else the selected text, or else the image in front. */
function chosenInput(clicked: vscode.Uri | undefined): { medium: Medium; input: string } {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.document.getText(editor.selection) ?? '';
  const front = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const file = clicked ?? (front instanceof vscode.TabInputCustom ? front.uri : undefined);
  if (file && isImagePath(file.fsPath)) return { medium: 'image', input: file.fsPath };
  if (text.trim() !== '') return { medium: 'text', input: text };
  throw new InputError('Select some text, or open a PNG or JPEG file, first.');
}

async function browse(medium: Medium, project: Project): Promise<NetworkSpec | undefined> {
  const message = `The workspace has no ONNX model that takes ${medium}s.`;
  if (!(await vscode.window.showInformationMessage(message, 'Choose a File…'))) return undefined;
  const model = (await vscode.window.showOpenDialog({ filters: { 'ONNX models': ['onnx'] } }))?.[0].fsPath;
  if (model === undefined) return undefined;
  return (await project.call('findNetworks', { ...project.scopeOf(model), overrides: { model }, medium }))[0];
}

async function chooseNetwork(medium: Medium, project: Project): Promise<NetworkSpec | undefined> {
  const found: NetworkSpec[] = [];
  for (const { uri } of vscode.workspace.workspaceFolders ?? [])
    found.push(...(await project.call('findNetworks', { root: uri.fsPath, medium })));
  if (found.length <= 1) return found.at(0) ?? browse(medium, project);
  const items = found.map((spec) => ({
    label: withoutIcons(vscode.workspace.asRelativePath(spec.model)),
    spec,
  }));
  return (await vscode.window.showQuickPick(items, { title: 'Which model?' }))?.spec;
}

export async function explainWithModel(clicked: vscode.Uri | undefined, project: Project, panel: Panel) {
  const { medium, input } = chosenInput(clicked);
  const network = await chooseNetwork(medium, project);
  if (network) panel.showSpecimen({ ...network, input });
}
