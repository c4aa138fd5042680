import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { withRecordingFolder } from '../../runtime/recording-folder';
import { debounced } from '../debounce';
import { notebookSource } from '../hints/source';
import { withoutLinks } from '../text';
import type { Project } from '../workspace/project';
import { KEPT_ROWS, requireTrust } from './run-and-audit';

/** The part of the Jupyter extension's public API that we use. */
interface JupyterApi {
  readonly kernels: { getKernel(uri: vscode.Uri): Thenable<Kernel | undefined> };
}

interface Kernel {
  readonly language: string;
  readonly onDidChangeStatus: vscode.Event<string>;
  executeCode(
    code: string,
    token: vscode.CancellationToken,
  ): AsyncIterable<{ items: { mime: string; data: Uint8Array }[] }>;
}

const ERROR_MIME = 'application/vnd.code.notebook.error';
/** "Run All" ends its cells in quick succession. */
const PAUSE_MS = 500;

export const jupyterExtension = () => vscode.extensions.getExtension<JupyterApi>('ms-toolsai.jupyter');

/** One expression, so that it leaves no name behind. A JSON string is also a Python string. */
function probeCode(probeFolder: string, recordings: string): string {
  const starter = JSON.stringify(join(probeFolder, 'watch_kernel.py'));
  return `__import__("runpy").run_path(${starter})["watch_and_save"](${JSON.stringify(recordings)})`;
}

/** One notebook's kernel, from which an observation is taken whenever cells have run. */
class KernelWatch implements vscode.Disposable {
  private readonly cancelling = new vscode.CancellationTokenSource();
  private readonly subscriptions: vscode.Disposable;
  private looking = Promise.resolve();

  constructor(
    private readonly notebook: vscode.NotebookDocument,
    private readonly kernel: Kernel,
    private readonly probeFolder: string,
    private readonly project: Project,
    onFailure: (error: unknown) => void,
  ) {
    const lookNext = () => void (this.looking = this.looking.then(() => this.look()).catch(onFailure));
    const lookSoon = debounced(PAUSE_MS, lookNext);
    let isRestarting = false;
    this.subscriptions = vscode.Disposable.from(
      lookSoon,
      vscode.workspace.onDidChangeNotebookDocument(({ notebook: changed, cellChanges }) => {
        if (
          changed === notebook &&
          cellChanges.some(({ executionSummary }) => executionSummary?.success !== undefined)
        )
          lookSoon();
      }),
      // A restarted kernel has lost the probe.
      kernel.onDidChangeStatus((status) => {
        if (isRestarting && status === 'idle') lookNext();
        isRestarting = status.endsWith('starting') || (isRestarting && status !== 'idle');
      }),
    );
  }

  /** Puts the probe in the kernel if it is not there, and keeps whatever new it has recorded. */
  look(): Promise<void> {
    return withRecordingFolder(async (recordings) => {
      for await (const { items } of this.kernel.executeCode(
        probeCode(this.probeFolder, recordings),
        this.cancelling.token,
      ))
        if (items.some(({ mime }) => mime === ERROR_MIME))
          throw new InputError(
            'The probe cannot start in this kernel. It must be Python 3.8 or later, on this machine.',
          );
      const { path, cells } = notebookSource(this.notebook)!;
      const notebook = { path, cells: cells.map((cell) => cell.getText()) };
      const seen = await this.project.call('observe', {
        root: this.project.scopeOf(path).root,
        recordings,
        notebook,
      });
      if (seen.python)
        await this.project.allowPython(
          seen.models.flatMap(({ pythonFile }) => pythonFile ?? []),
          seen.python,
        );
    });
  }

  dispose(): void {
    this.cancelling.cancel();
    this.subscriptions.dispose();
  }
}

/** The notebooks whose kernels the user has agreed to have watched, until each is closed. */
export class Kernels implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly watches = new Map<string, KernelWatch>();
  private readonly closing = vscode.workspace.onDidCloseNotebookDocument(({ uri }) => this.stop(uri.fsPath));

  constructor(
    private readonly probeFolder: string,
    private readonly project: Project,
  ) {}

  isWatching(path: string): boolean {
    return this.watches.has(path);
  }

  async watch(path: string): Promise<void> {
    requireTrust();
    const notebook = vscode.workspace.notebookDocuments.find(({ uri }) => uri.fsPath === path);
    const api = await jupyterExtension()?.activate();
    if (!notebook || !api)
      throw new InputError('Watching a kernel needs an open notebook, and the Jupyter extension.');
    const detail = `Evenhand runs its probe in the kernel, and the kernel's Python may load the models that you train. Cells that have already run are not seen, so run them again, from the one that loads the data. ${KEPT_ROWS}`;
    if (
      !(await vscode.window.showWarningMessage(
        `Watch the kernel of ${basename(path)}?`,
        { modal: true, detail },
        'Watch it',
      ))
    )
      return;
    const kernel = await api.kernels.getKernel(notebook.uri);
    if (kernel?.language !== 'python')
      throw new InputError('No Python kernel is running for this notebook. Run a cell first.');
    const watch = new KernelWatch(notebook, kernel, this.probeFolder, this.project, (error) => {
      if (this.watches.get(path) !== watch) return;
      this.stop(path);
      void vscode.window.showWarningMessage(
        withoutLinks(`The kernel is no longer watched. ${messageOf(error)}`),
      );
    });
    this.stop(path);
    this.watches.set(path, watch);
    try {
      await watch.look();
    } catch (error) {
      this.stop(path);
      throw error;
    }
    this.changed.fire();
  }

  dispose(): void {
    vscode.Disposable.from(this.closing, this.changed, ...this.watches.values()).dispose();
  }

  stop(path: string): void {
    this.watches.get(path)?.dispose();
    if (this.watches.delete(path)) this.changed.fire();
  }
}
