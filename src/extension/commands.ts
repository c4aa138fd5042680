import * as vscode from 'vscode';
import { Cancelled, InputError, messageOf } from '../core/errors';
import type { Place } from '../protocol/panel';
import type { Plan } from '../protocol/workspace';
import { dropFeature } from './hints/drop-feature';
import { showMore } from './hints/lenses';
import type { OpenScript } from './hints/open-script';
import type { OpenScripts } from './hints/open-scripts';
import { explainRowAtCursor } from './panel/explain-row';
import { explainWithModel } from './panel/explain-with-model';
import type { Panel } from './panel/panel';
import { saveReport } from './panel/save-report';
import type { Plans } from './plans';
import { allowPython } from './setup/python-consent';
import { changeSetup } from './setup/menu';
import {
  acceptFinding,
  describeFit,
  describeSavedOutput,
  saveSetup,
  withdrawAcceptance,
} from './setup/setup';
import { withoutLinks, withShortPaths } from './text';
import { notebookSource } from './hints/source';
import type { Kernels } from './watch/kernels';
import type { ScriptRunner } from './watch/run-and-audit';
import type { Project } from './workspace/project';
import type { AuditTree, Node } from './workspace/tree';
import type { Acceptable, Acceptance } from '../features/hints/document/acceptance';

export interface Parts {
  readonly project: Project;
  readonly scripts: OpenScripts;
  readonly plans: Plans;
  readonly tree: AuditTree;
  readonly panel: Panel;
  readonly runner: ScriptRunner;
  readonly kernels: Kernels;
}

type PlanTarget = Parameters<Plans['choose']>[0];

export function registerCommands({
  project,
  scripts,
  plans,
  tree,
  panel,
  runner,
  kernels,
}: Parts): vscode.Disposable[] {
  const onPlan =
    <Args extends unknown[]>(work: (plan: Plan, ...args: Args) => unknown) =>
    async (target: PlanTarget, ...args: Args) => {
      const plan = await plans.choose(target);
      if (plan) await work(plan, ...args);
      else if (plans.all.length === 0) panel.show(undefined);
    };
  const onScript =
    <Args extends unknown[]>(work: (script: OpenScript, ...args: Args) => unknown) =>
    (path: string, ...args: Args) => {
      const script = scripts.at(path);
      return script && work(script, ...args);
    };
  /** From the palette, the script or notebook in front. */
  const onNamedOrActive = (work: (script: OpenScript) => unknown) => async (path?: unknown) => {
    const { activeNotebookEditor, activeTextEditor } = vscode.window;
    const cells = activeNotebookEditor && notebookSource(activeNotebookEditor.notebook)?.cells;
    const document = cells?.at(0) ?? activeTextEditor?.document;
    const script = typeof path === 'string' ? scripts.at(path) : document && (await scripts.of(document));
    if (!script) throw new InputError('Open a Python file or a notebook first.');
    await work(script);
  };
  const runsOf = ({ id }: Plan) =>
    [...scripts.all.flatMap((script) => script.runs), ...tree.runs.values()].filter(
      (run) => run.plan.id === id,
    );

  const commands: Record<string, (...args: never[]) => unknown> = {
    open: onPlan((plan, place?: Place) => panel.show(plan.id, place?.view ? place : undefined)),
    explainRow: () => explainRowAtCursor(project, plans, panel),
    explainWithModel: (clicked?: vscode.Uri) => explainWithModel(clicked, project, panel),
    saveReport: onPlan((plan) => saveReport(plan, project)),
    refresh: () => project.refresh(),
    run: onPlan((plan) => runsOf(plan).forEach((run) => void run.start())),
    cancel: onPlan((plan) => runsOf(plan).forEach((run) => run.status === 'running' && run.stop())),
    confirmSetup: onPlan((plan) => saveSetup(plan, {}, project, true)),
    changeSetup: onPlan((plan, about?: string) => changeSetup(plan, project, about)),
    markProtected: onPlan((plan, column: string) =>
      saveSetup(plan, { protected: [...new Set([...(plan.audit.protected ?? []), column])] }, project),
    ),
    acceptFinding: onPlan((plan, finding: Acceptable) => acceptFinding(plan, finding, project)),
    withdrawAcceptance: onPlan((plan, acceptance: Acceptance) =>
      withdrawAcceptance(plan, acceptance, project),
    ),
    openData: async ({ data }: Node) =>
      data && panel.show((await project.planOfData(data))?.id, { view: 'data-bias' }),
    describeFit: onScript((script, index: number) => describeFit(script, index, project)),
    describeSavedOutput: () => describeSavedOutput(project),
    dropFeature: onScript((script, index: number, column: string) =>
      dropFeature(script, index, column, project),
    ),
    allowPython: (files: string[]) => allowPython(files, project),
    runAndAudit: onNamedOrActive((script) => runner.run(script)),
    watchKernel: onNamedOrActive(({ source }) => kernels.watch(source.path)),
    stopWatching: (path: string) => kernels.stop(path),
    showMore,
  };
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`evenhand.${name}`, async (...args: never[]) => {
      try {
        await command(...args);
      } catch (error) {
        if (!(error instanceof Cancelled))
          void vscode.window.showErrorMessage(withoutLinks(withShortPaths(messageOf(error))));
      }
    }),
  );
}
