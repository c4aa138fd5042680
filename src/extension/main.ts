import * as vscode from 'vscode';
import { registerCommands } from './commands';
import { columnHovers, rowHovers } from './hints/hovers';
import { Lenses } from './hints/lenses';
import { OpenScripts } from './hints/open-scripts';
import { reportProblems } from './hints/problems';
import { quickFixes } from './hints/quick-fixes';
import { PYTHON } from './hints/source';
import { Panel } from './panel/panel';
import { Plans } from './plans';
import { setting } from './settings';
import { Kernels } from './watch/kernels';
import { RunOffers } from './watch/offers';
import { ScriptRunner } from './watch/run-and-audit';
import { WorkerClient } from './worker/client';
import { Project } from './workspace/project';
import { AuditTree } from './workspace/tree';
import { useSettingTerms } from '../core/settings';
import { EDITOR_TERMS } from '../present/editor-terms';

const TEXT_DATA = { scheme: 'file', pattern: '**/*.{csv,tsv,jsonl,ndjson}' };

/** Only wires things up. The worker starts when a script, the view or a command first needs it. */
useSettingTerms(EDITOR_TERMS);

export function activate({
  extensionUri,
  storageUri,
  subscriptions,
  workspaceState,
}: vscode.ExtensionContext): void {
  const { languages, window, workspace, CodeActionKind } = vscode;
  const log = window.createOutputChannel('Evenhand', { log: true });
  const worker = new WorkerClient({
    entry: vscode.Uri.joinPath(extensionUri, 'dist', 'worker.js').fsPath,
    threads: () => setting('threads'),
    log: (text) => log.warn(text),
  });
  const project = new Project(worker.call, storageUri?.fsPath);
  const scripts = new OpenScripts(project);
  const plans = new Plans(project, scripts);
  const tree = new AuditTree(project);
  const shipped = (name: string) => vscode.Uri.joinPath(extensionUri, 'dist', name).fsPath;
  const runner = new ScriptRunner(shipped('cli.js'), project);
  const kernels = new Kernels(shipped('probe'), project);
  const panel = new Panel(
    vscode.Uri.joinPath(extensionUri, 'dist', 'webview'),
    project,
    plans,
    workspaceState,
  );

  subscriptions.push(
    ...registerCommands({ project, scripts, plans, tree, panel, runner, kernels }),
    window.registerTreeDataProvider('evenhand.audits', tree),
    languages.registerCodeLensProvider(PYTHON, new Lenses(scripts)),
    languages.registerCodeLensProvider(PYTHON, new RunOffers(scripts, kernels)),
    languages.registerHoverProvider(PYTHON, columnHovers(scripts, project)),
    languages.registerHoverProvider(TEXT_DATA, rowHovers(plans, project)),
    languages.registerCodeActionsProvider(PYTHON, quickFixes(scripts), {
      providedCodeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.Refactor],
    }),
    reportProblems(scripts, extensionUri),
    project.onDidChange(() => panel.followSpecimen()),
    scripts.onDidChange(() => panel.refresh()),
    workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('evenhand.threads') && worker.restart(),
    ),
    ...[panel, kernels, tree, scripts, project, worker, log],
  );
}
