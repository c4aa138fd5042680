import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { Cancelled, messageOf } from '../../core/errors';
import { filesOf } from '../../protocol/audit-files';
import type { Caller } from '../../protocol/channel';
import type { Methods } from '../../protocol/methods';
import type { Discovery, FoundFile, Plan, Scope } from '../../protocol/workspace';
import { ledgerOf } from '../../runtime/ledger';
import { debounced } from '../debounce';
import { FileVersions } from './file-versions';

/** Training writes its files in bursts. */
const SETTLE_MS = 400;

/** What the workspace's folders hold, kept up with the disk. */
export class Project implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires once files have settled after a change, and again when they have been surveyed. */
  readonly onDidChange = this.changed.event;
  private readonly touched = new vscode.EventEmitter<void>();
  /** Fires as soon as a file changes, so that results can be marked stale at once. */
  readonly onDidTouchFiles = this.touched.event;

  found?: Omit<Discovery, 'unsaved' | 'obstacles'>;
  private readonly pythonFor: Record<string, string> = {};
  private readonly openedData = new Set<string>();
  /** A workspace in which nobody has asked for a survey does not get one just because a file was saved. */
  private readonly refreshSoon = debounced(SETTLE_MS, () =>
    this.survey ? this.refresh() : this.changed.fire(),
  );
  readonly versions = new FileVersions(() => {
    this.touched.fire();
    this.refreshSoon();
  });
  private readonly folders = vscode.workspace.onDidChangeWorkspaceFolders(this.refreshSoon);
  private survey?: { controller: AbortController; done: Promise<void> };

  /** `storage` is the editor's private folder for this workspace. */
  constructor(
    readonly call: Caller<Methods>,
    private readonly storage?: string,
  ) {}

  get plans(): readonly Plan[] {
    return this.found?.plans ?? [];
  }

  /** Surveys the workspace if nothing has yet. */
  async ready(): Promise<void> {
    if (!this.survey) return this.refresh();
    for (let awaited; awaited !== this.survey;) await (awaited = this.survey).done;
  }

  refresh(): Promise<void> {
    if (this.survey) this.changed.fire();
    this.survey?.controller.abort();
    const controller = new AbortController();
    this.survey = { controller, done: this.discover(controller.signal) };
    return this.ready();
  }

  scopeOf(path: string): Scope {
    const root = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))?.uri.fsPath ?? dirname(path);
    return { root, pythonFor: vscode.workspace.isTrusted ? this.pythonFor : {} };
  }

  /** What the host adds to every call about a plan. */
  paramsOf(plan: Plan) {
    return { audit: plan.audit, ledger: ledgerOf(plan, this.storage) };
  }

  /** An audit of this file or, where it has none, a plan for the views that need only data. */
  async planOfData(data: string): Promise<Plan | undefined> {
    const find = () => this.plans.find(({ audit }) => audit.data === data);
    this.openedData.add(data);
    if (!find()) await this.refresh();
    return find();
  }

  /** Lasts until the window closes, and is stored nowhere. */
  allowPython(files: readonly string[], interpreter: string): Promise<void> {
    for (const file of files) this.pythonFor[file] = interpreter;
    return this.refresh();
  }

  /** Changes whenever the plan's results would. Moving lines about in the script does not change it. */
  revisionOf({ audit }: Plan): string {
    const compared = [audit.reference, audit.live].filter((path) => path !== undefined);
    const versions = [...filesOf(audit), ...compared].map((path) => this.versions.of(path));
    return JSON.stringify([audit, versions], (key, value: unknown) =>
      key === 'place' || key === 'accepted' ? undefined : value,
    );
  }

  dispose(): void {
    this.survey?.controller.abort();
    vscode.Disposable.from(
      this.refreshSoon,
      this.versions,
      this.folders,
      this.changed,
      this.touched,
    ).dispose();
  }

  private async discover(signal: AbortSignal): Promise<void> {
    const plans: Plan[] = [];
    const files: FoundFile[] = [];
    let unread = 0;
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      try {
        const found = await this.call(
          'discover',
          { ...this.scopeOf(uri.fsPath), root: uri.fsPath, openedData: [...this.openedData] },
          { signal },
        );
        plans.push(...found.plans);
        files.push(...found.files);
        unread += found.unread;
      } catch (error) {
        if (error instanceof Cancelled) return;
        files.push({ path: uri.fsPath, kind: 'config', problem: messageOf(error) });
      }
    }
    for (const path of [...files.map((file) => file.path), ...plans.map(({ config }) => config.file)])
      this.versions.of(path);
    this.found = { plans, files, unread };
    this.changed.fire();
  }
}
