import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { Channel, type CallOptions, type Message } from '../../protocol/channel';
import type { Specimen } from '../../features/media/contract';
import type { AuditMethods, Params } from '../../protocol/methods';
import type { Focus, PageMethods, PanelActions, Place, Subject } from '../../protocol/panel';
import type { WorkspaceMethods } from '../../protocol/workspace';
import { filesRunByPython } from '../../protocol/audit-files';
import { previewMitigation, saveMitigation } from '../mitigate/apply';
import type { Plans } from '../plans';
import { saveSetup } from '../setup/setup';
import { withShortPaths } from '../text';
import type { Project } from '../workspace/project';
import { pageHtml } from './page';
import { saveReasons } from './save-reasons';
import { planSubject, specimenSubject } from './subject';
import { writeFiles } from '../../runtime/write-files';
import type { RunMethods } from '../../features/run/contract';

const VIEW_TYPE = 'evenhand.panel';
const SPECIMEN_KEY = 'specimen.v1';
const NEW_ROWS_KEY = 'newRows.v1';
/** The page may work on its audit, but not roam the workspace or write the config. */
const OFF_LIMITS: Record<keyof WorkspaceMethods | keyof RunMethods, true> = {
  observe: true,
  discover: true,
  findNetworks: true,
  planCommand: true,
  planFits: true,
  scan: true,
  scriptNeeds: true,
  listColumns: true,
  countHeldOut: true,
  rowAtLine: true,
  savePlan: true,
};

async function saveFile(suggested: string, text: string): Promise<void> {
  const target = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.file(suggested) });
  if (target) await writeFiles([{ path: target.fsPath, content: text }], true);
}

/** The one webview. It knows its audit only by name; the host supplies the files behind each call. */
export class Panel implements vscode.Disposable {
  private open?: { panel: vscode.WebviewPanel; channel: Channel<PageMethods> };
  private planId?: string;
  /** Shown in place of an audit. */
  private specimen?: Specimen;
  /** Kept until the page has loaded and can be told. */
  private place?: Place;
  private shown?: string;
  private isReady = false;
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, state: { planId?: string } | undefined) =>
      Promise.resolve(this.restore(panel, state?.planId)),
  });

  constructor(
    private readonly assets: vscode.Uri,
    private readonly project: Project,
    private readonly plans: Plans,
    private readonly memory: vscode.Memento,
  ) {}

  get currentPlanId(): string | undefined {
    return this.planId;
  }

  show(planId: string | undefined, place?: Place): void {
    this.planId = planId;
    this.reveal(undefined, place);
  }

  /** Explains a row of a file that is not the audit's. The page gets only the file's name. */
  async showNewRow(planId: string, file: string, row: number): Promise<void> {
    await this.memory.update(NEW_ROWS_KEY, file);
    this.show(planId, { view: 'explain', row, newRows: basename(file) });
  }

  showSpecimen(specimen: Specimen): void {
    this.reveal(specimen, { view: 'inspect' });
  }

  /** Call when files have changed, since the config or the files beside the model may now say otherwise. */
  async followSpecimen(): Promise<void> {
    const { specimen } = this;
    if (specimen) {
      const { model, medium, input } = specimen;
      const scope = { ...this.project.scopeOf(medium === 'image' ? input : model), overrides: { model } };
      // Explaining it says what has gone wrong.
      const [spec] = await this.project.call('findNetworks', { ...scope, medium }).catch(() => [specimen]);
      if (this.specimen === specimen) this.specimen = { ...spec, input };
    }
    this.refresh();
  }

  private reveal(specimen: Specimen | undefined, place?: Place): void {
    this.specimen = specimen;
    void this.memory.update(SPECIMEN_KEY, specimen);
    this.place = place;
    if (this.open) this.open.panel.reveal();
    else this.create();
    this.refresh();
    // The other audits, to switch to.
    void this.project.ready();
  }

  private restore(panel: vscode.WebviewPanel, planId?: string): void {
    // VS Code restores a panel only when it comes into view, by when another may have been opened.
    if (this.open) return void panel.dispose();
    this.planId = planId;
    this.specimen = this.memory.get<Specimen>(SPECIMEN_KEY);
    this.attach(
      panel,
      this.project.ready().then(() => this.followSpecimen()),
    );
  }

  private create(): void {
    // After a reload, a hidden panel is only a tab until it is shown, and cannot be reached but to close it.
    const { tabGroups } = vscode.window;
    const dormant = tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE));
    void tabGroups.close(dormant, true);
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, 'Evenhand', vscode.ViewColumn.Beside, options));
  }

  /** Tells the page if its audit has changed in any way. */
  refresh(): void {
    if (!this.open || !this.isReady) return;
    const subject = this.subject();
    if (JSON.stringify(subject) === this.shown && !this.place) return;
    this.shown = JSON.stringify(subject);
    this.open.channel.call('show', { subject, place: this.place }).catch(() => undefined);
    this.place = undefined;
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private subject(): Subject | null {
    const plan = this.plans.find(this.planId) ?? this.plans.all.at(0);
    if (this.specimen) return specimenSubject(this.specimen, this.plans.all, this.project);
    return plan ? planSubject(plan, this.plans.all, this.project) : null;
  }

  /** The page is shown its subject once `prepared`. */
  private attach(panel: vscode.WebviewPanel, prepared?: Promise<void>): void {
    const { webview } = panel;
    const channel = new Channel<PageMethods>(
      (message) => void (this.open?.panel === panel && webview.postMessage(message)),
      async (method, params, options) => {
        await prepared;
        return this.serve(method, params, options);
      },
    );
    this.open = { panel, channel };
    this.isReady = false;
    webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    webview.onDidReceiveMessage((message: Message) => channel.receive(message));
    webview.html = pageHtml(webview, this.assets);
    panel.onDidDispose(() => {
      this.open = undefined;
      channel.close(new Error('The panel was closed.'));
    });
  }

  private async serve(method: string, params: unknown, options: CallOptions): Promise<unknown> {
    const planId = this.subject()?.planId;
    const plan = this.plans.find(planId);
    const beside = plan?.config.file ?? this.specimen?.model;
    const { focus = {} } = (params ?? {}) as { focus?: Focus };
    const newRows = focus.isOnNewRows ? this.memory.get<string>(NEW_ROWS_KEY) : undefined;
    const audit = plan && { ...plan.audit, positive: focus.class ?? plan.audit.positive, newRows };
    const actions: { [Name in keyof PanelActions]: (params: PanelActions[Name]['params']) => unknown } = {
      ready: () => {
        this.isReady = true;
        this.shown = undefined;
        this.refresh();
      },
      choosePlan: (chosen) => this.show(chosen.planId),
      saveReport: () => vscode.commands.executeCommand('evenhand.saveReport', planId),
      confirmSetup: () => vscode.commands.executeCommand('evenhand.confirmSetup', planId),
      acceptFinding: (finding) => vscode.commands.executeCommand('evenhand.acceptFinding', planId, finding),
      saveMitigation: (choice) => plan && saveMitigation(plan, choice, this.project, options),
      saveReasons: () => audit && saveReasons(audit, dirname(beside!), this.project, options),
      previewMitigation: (choice) => plan && previewMitigation(plan, choice, this.project, options),
      allowPython: () =>
        plan && vscode.commands.executeCommand('evenhand.allowPython', filesRunByPython(plan.audit)),
      changeSetup: ({ about }) => vscode.commands.executeCommand('evenhand.changeSetup', planId, about),
      saveSettings: (changes) => plan && saveSetup(plan, changes, this.project),
      saveFile: ({ name, text }) => beside && saveFile(join(dirname(beside), basename(name)), text),
    };
    if (Object.hasOwn(actions, method))
      return (await actions[method as keyof PanelActions](params as never)) ?? null;
    if (method in OFF_LIMITS) throw new Error(`The panel may not call ${method}.`);
    if (!plan && !this.specimen) throw new InputError('This audit is no longer in the workspace.');

    const supplied = {
      specimen: this.specimen,
      ...(plan && this.project.paramsOf(plan)),
      audit,
      focus: undefined,
    };
    try {
      return await this.project.call(
        method as keyof AuditMethods,
        {
          ...(params as object),
          ...supplied,
          against: this.plans.find((params as Params<'compare'>).otherPlanId)?.audit,
        },
        options,
      );
    } catch (error) {
      if (error instanceof InputError) error.message = withShortPaths(error.message);
      throw error;
    }
  }
}
