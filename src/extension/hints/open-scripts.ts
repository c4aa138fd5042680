import * as vscode from 'vscode';
import { debounced } from '../debounce';
import type { Project } from '../workspace/project';
import { OpenScript } from './open-script';
import { notebookSource, sourceOf, type Source } from './source';

const TYPING_PAUSE_MS = 150;

/** Tracks the Python files and notebooks that are open. */
export class OpenScripts implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly scripts = new Map<string, OpenScript>();
  private readonly syncSoon = debounced(TYPING_PAUSE_MS, () => this.sync());
  /** Progress and results come in bursts; one redraw serves them all. */
  private readonly announce = debounced(0, () => this.changed.fire());
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly project: Project) {
    const { workspace, window } = vscode;
    const ifPython = ({ languageId }: vscode.TextDocument) => languageId === 'python' && this.syncSoon();
    this.subscriptions = vscode.Disposable.from(
      window.onDidChangeVisibleTextEditors(this.syncSoon),
      workspace.onDidChangeTextDocument(({ document }) => ifPython(document)),
      workspace.onDidCloseTextDocument(ifPython),
      workspace.onDidChangeNotebookDocument(this.syncSoon),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('evenhand') && this.announce(),
      ),
      project.onDidTouchFiles(() => this.all.forEach((script) => script.filesTouched())),
      project.onDidChange(() => this.all.forEach((script) => script.filesSettled())),
      this.syncSoon,
      this.announce,
      this.changed,
    );
    this.syncSoon();
  }

  get all(): OpenScript[] {
    return [...this.scripts.values()];
  }

  at(path: string): OpenScript | undefined {
    return this.scripts.get(path);
  }

  /** The document's script, analysed as it reads now. */
  async of(document: vscode.TextDocument): Promise<OpenScript | undefined> {
    const source = sourceOf(document);
    return source && this.open(source);
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const script of this.all) script.dispose();
  }

  private async open(source: Source): Promise<OpenScript> {
    const script = this.scripts.get(source.path) ?? new OpenScript(source, this.project, this.announce);
    this.scripts.set(source.path, script);
    script.source = source;
    await script.analyse();
    return script;
  }

  /** Other extensions open documents that nobody sees, so a script is taken up only once it is shown. */
  private sync(): void {
    const { workspace, window } = vscode;
    const files = workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');
    const sources = [...files.map(sourceOf), ...workspace.notebookDocuments.map(notebookSource)].filter(
      (source) => source !== undefined,
    );
    for (const [path, script] of this.scripts) {
      if (sources.some((source) => source.path === path)) continue;
      script.dispose();
      this.scripts.delete(path);
      this.announce();
    }
    const isShown = ({ cells }: Source) =>
      window.visibleTextEditors.some(({ document }) => cells.includes(document));
    for (const source of sources)
      if (this.scripts.has(source.path) || isShown(source)) void this.open(source);
  }
}
