import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { isInside, isRelevant } from '../../runtime/workspace-files';

/** Counts the changes to each file that an audit reads, and reports any that could matter to one. */
export class FileVersions implements vscode.Disposable {
  private readonly versions = new Map<string, number>();
  private readonly watchers: vscode.Disposable[] = [];

  constructor(private readonly onChange: (path: string) => void) {
    this.watch('**/*');
  }

  /** From now on the path is watched, even if it is hidden, oddly named or outside the workspace. */
  of(path: string): number {
    if (!this.versions.has(path)) {
      this.versions.set(path, 0);
      if (!vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))) {
        this.watch(new vscode.RelativePattern(vscode.Uri.file(dirname(path)), basename(path)));
      }
    }
    return this.versions.get(path)!;
  }

  dispose(): void {
    vscode.Disposable.from(...this.watchers).dispose();
  }

  private watch(pattern: vscode.GlobPattern): void {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const changed = (uri: vscode.Uri) => this.changed(uri, false);
    this.watchers.push(
      watcher,
      watcher.onDidChange(changed),
      watcher.onDidCreate(changed),
      watcher.onDidDelete((uri) => this.changed(uri, true)),
    );
  }

  /** Deleting a folder gives one event, for the folder alone. */
  private changed(uri: vscode.Uri, wasDeleted: boolean): void {
    const touched = [...this.versions].filter(
      ([path]) => isInside(path, uri.fsPath) || (wasDeleted && isInside(uri.fsPath, path)),
    );
    for (const [path, version] of touched) this.versions.set(path, version + 1);
    if (touched.length > 0 || isRelevant(vscode.workspace.asRelativePath(uri, false)))
      this.onChange(uri.fsPath);
  }
}
