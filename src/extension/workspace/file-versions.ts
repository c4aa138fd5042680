import * as vscode from 'vscode';
import { remember } from '../../core/maps';
import { fileStamps, fileState } from '../../runtime/files';
import { isRelevant } from '../../runtime/workspace-files';

const POLL_MS = 2000;

/**
 * Counts the changes to each file that an audit reads, and reports any that could matter to one. The disk is asked
 * and the watcher only prompts, since it misses excluded and linked folders, and may spell a path otherwise.
 */
export class FileVersions implements vscode.Disposable {
  private readonly files = new Map<string, { version: number; stamp: Promise<string | undefined> }>();
  private readonly subscriptions: vscode.Disposable;
  private looking = Promise.resolve();
  private isLookDue = false;
  private hasNews = false;

  constructor(private readonly onChange: () => void) {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const changed = (uri: vscode.Uri) =>
      isRelevant(vscode.workspace.asRelativePath(uri, false)) && this.look(true);
    const poll = setInterval(() => vscode.window.state.focused && this.look(false), POLL_MS);
    this.subscriptions = vscode.Disposable.from(
      watcher,
      watcher.onDidChange(changed),
      watcher.onDidCreate(changed),
      watcher.onDidDelete(changed),
      { dispose: () => clearInterval(poll) },
    );
  }

  /** From now on the path is followed, wherever it is. */
  of(path: string): number {
    return remember(this.files, path, () => ({
      version: 0,
      stamp: fileState(path).then((state) => state?.stamp),
    })).version;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** One look at a time, and one more for whatever happened during it. */
  private look(isNews: boolean): void {
    this.hasNews ||= isNews;
    if (this.isLookDue) return;
    this.isLookDue = true;
    this.looking = this.looking.then(async () => {
      let { hasNews } = this;
      this.isLookDue = this.hasNews = false;
      const files = [...this.files];
      const stamps = await fileStamps(files.map(([path]) => path));
      for (const [at, [, file]] of files.entries()) {
        if (stamps[at] === (await file.stamp)) continue;
        Object.assign(file, { version: file.version + 1, stamp: Promise.resolve(stamps[at]) });
        hasNews = true;
      }
      if (hasNews) this.onChange();
    });
  }
}
