import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { exists } from '../../runtime/files';
import { capturedModelsIn, foldersUpTo } from '../../runtime/observation-folder';
import type { OpenScript } from '../hints/open-script';
import { interpreterFor } from '../setup/interpreter';
import type { Project } from '../workspace/project';

export const KEPT_ROWS = 'Rows of its data are kept in .evenhand/observed, which git ignores.';

interface Invocation {
  readonly python: string;
  readonly args: readonly string[];
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new InputError('This runs code from the workspace, so it needs a trusted workspace.');
}

/** The folder from which the script's data is where it says, or else the workspace's. */
async function folderToRunIn({ source, analysis }: OpenScript, root: string): Promise<string> {
  const data = analysis.fits.find((fit) => fit.source?.relativeTo === 'cwd')?.source?.path;
  for (const folder of foldersUpTo(dirname(source.path), root).reverse())
    if (data === undefined || (await exists(resolve(folder, data)))) return folder;
  return root;
}

/** No shell reads these, so quotes only keep words together. */
const wordsOf = (text: string) =>
  [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word);

const quoted = (word: string) => (/^\S+$/.test(word) ? word : `"${word}"`);

async function edited({ python, args }: Invocation): Promise<Invocation | undefined> {
  const ask = (title: string, value: string) =>
    vscode.window.showInputBox({ title, value, ignoreFocusOut: true });
  const chosen = await ask('Which Python has the packages that this script needs?', python);
  const text = chosen && (await ask('Which arguments does the script take?', args.map(quoted).join(' ')));
  return chosen && text !== undefined ? { python: chosen, args: wordsOf(text) } : undefined;
}

async function consented(
  script: string,
  folder: string,
  invocation: Invocation,
): Promise<Invocation | undefined> {
  const name = vscode.workspace.asRelativePath(script);
  const detail = [
    [invocation.python, name, ...invocation.args].map(quoted).join(' '),
    `It runs in ${folder} with your permissions, and writes whatever it usually does. The same Python may then load the models that it trains. ${KEPT_ROWS}`,
  ].join('\n\n');
  const answer = await vscode.window.showWarningMessage(
    `Run ${name} and audit it?`,
    { modal: true, detail },
    'Run it',
    'Change…',
  );
  if (answer !== 'Change…') return answer && invocation;
  const other = await edited(invocation);
  return other && consented(script, folder, other);
}

/** Runs a script in a visible terminal, under the command line's `run`. */
export class ScriptRunner {
  /** By script, until the window closes. */
  private readonly lastInvocation = new Map<string, Invocation>();

  constructor(
    private readonly cli: string,
    private readonly project: Project,
  ) {}

  async run(script: OpenScript): Promise<void> {
    requireTrust();
    const { path } = script.source;
    const { root } = this.project.scopeOf(path);
    const folder = await folderToRunIn(script, root);
    const suggested = this.lastInvocation.get(path) ?? { python: await interpreterFor(path, root), args: [] };
    const invocation = await consented(path, folder, suggested);
    if (!invocation || !(await vscode.workspace.save(vscode.Uri.file(path)))) return;
    if (invocation !== suggested) this.lastInvocation.set(path, invocation);
    const earlier = await capturedModelsIn(folder);
    await this.runTask(path, folder, invocation);
    const captured = (await capturedModelsIn(folder)).filter((file) => !earlier.includes(file));
    await this.project.allowPython(captured, invocation.python);
  }

  private async runTask(script: string, cwd: string, { python, args }: Invocation): Promise<void> {
    const words = [this.cli, 'run', '--python', python, script, ...args];
    const variable = [cwd, ...words].find((word) => /\$\{.*\}/.test(word));
    if (variable)
      throw new InputError(
        `VS Code would take part of "${variable}" for a variable. Use "evenhand run" in a terminal.`,
      );
    const task = new vscode.Task(
      { type: 'process', script },
      vscode.workspace.getWorkspaceFolder(vscode.Uri.file(script)) ?? vscode.TaskScope.Workspace,
      `Run and audit ${vscode.workspace.asRelativePath(script)}`,
      'Evenhand',
      new vscode.ProcessExecution(process.execPath, words, { cwd, env: { ELECTRON_RUN_AS_NODE: '1' } }),
    );
    task.presentationOptions = {
      reveal: vscode.TaskRevealKind.Always,
      clear: true,
      echo: false,
      showReuseMessage: false,
    };
    const started = await vscode.tasks.executeTask(task);
    await new Promise<void>((ended) => {
      const listener = vscode.tasks.onDidEndTask(
        ({ execution }) => execution === started && ended(void listener.dispose()),
      );
    });
  }
}
