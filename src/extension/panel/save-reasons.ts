import { basename, extname, join } from 'node:path';
import * as vscode from 'vscode';
import type { Audit } from '../../protocol/audit';
import type { CallOptions } from '../../protocol/channel';
import { withShortPaths } from '../text';
import type { Project } from '../workspace/project';

/** The worker writes the file, which may have a line for most of the data. */
export async function saveReasons(audit: Audit, folder: string, { call }: Project, options: CallOptions) {
  const rows = audit.newRows ?? audit.data;
  const target = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(join(folder, `${basename(rows, extname(rows))}-reasons.csv`)),
  });
  if (!target) return null;
  // The dialog has asked before replacing a file.
  const saved = await call('saveReasons', { audit, out: target.fsPath, force: true }, options);
  return { ...saved, path: withShortPaths(target.fsPath) };
}
