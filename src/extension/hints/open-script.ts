import { dirname } from 'node:path';
import { hasObservations } from '../../runtime/observation-folder';
import { importedText } from '../../runtime/project-code';
import { Cancelled, messageOf } from '../../core/errors';
import { recipeKey } from '../../core/prepare/recipe';
import type { Evidence, Finding } from '../../features/hints/document/finding';
import { findingsOf, isAuditable } from '../../features/hints/document/findings';
import type { Training } from '../../protocol/audit';
import { filesOf } from '../../protocol/audit-files';
import type { Plan } from '../../protocol/workspace';
import type { Fit, ScriptAnalysis } from '../../script/analysis';
import { ScriptReader } from '../../script/script-reader';
import { debounced } from '../debounce';
import { setting } from '../settings';
import { Run, type Step } from '../worker/run';
import type { Project } from '../workspace/project';
import type { Source } from './source';

/** All that the editor shows about one training call. */
export interface FitHints {
  readonly index: number;
  readonly fit: Fit;
  readonly run?: Run;
  /** Planning is done, and found no data to audit on. */
  readonly isUnplanned?: boolean;
  readonly findings: readonly Finding[];
  /** Why the numbers do not describe what is on screen and on disk now. */
  readonly stale?: 'files' | 'script';
}

/** Long enough that a preview is not retrained for each letter of a column's name. */
const REPLAN_MS = 500;

const trainingKey = ({ data, features, label, recipe }: Training) =>
  JSON.stringify([data, features, label, recipe && recipeKey(recipe)]);

/** A script in an editor: its analysis follows the text, and its audits follow the analysis. */
export class OpenScript {
  analysis: ScriptAnalysis = { fits: [], loaded: [], mentions: [] };
  /** Why no audit could be planned, such as a broken config file. */
  problem?: string;
  reader: ScriptReader;

  private analysed?: { texts: readonly string[]; reader: ScriptReader; done: Promise<void> };
  /** `seen` is the fit as a run or its saved model showed it. Those that only a run has shown come last. */
  private planned: readonly { run?: Run; isOutdated?: boolean; seen?: Fit }[] = [];
  private plannedFitCount = 0;
  private planning?: AbortController;
  private areFilesSettling = false;
  private readonly replanSoon = debounced(REPLAN_MS, () => this.replan());
  /** By model file, as it now is: the script that made it, once an audit has borne that out. */
  private readonly trainedWith = new Map<
    string,
    { versions: string; training: Training; isSound?: boolean }
  >();

  constructor(
    public source: Source,
    private readonly project: Project,
    private readonly onChange: () => void,
  ) {
    this.reader = this.freshReader();
  }

  get runs(): Run[] {
    return this.planned.flatMap(({ run }) => run ?? []);
  }

  /** Brings the analysis up to the text. Once headers have been fetched, this never waits for the worker. */
  async analyse(): Promise<void> {
    const texts = this.source.cells.map((cell) => cell.getText());
    const last = this.analysed;
    const { reader } = this;
    if (
      last?.reader === reader &&
      last.texts.length === texts.length &&
      texts.every((text, at) => text === last.texts[at])
    )
      return last.done;
    const done: Promise<void> = reader.analyze(texts).then(
      (analysis) => {
        if (this.analysed?.done !== done) return this.analysed?.done;
        this.analysis = analysis;
        if (last?.reader === reader) this.replanSoon();
        else void this.replan();
        return this.onChange();
      },
      (error: unknown) => this.fail(error),
    );
    this.analysed = { texts, reader, done };
    return done;
  }

  filesTouched(): void {
    this.areFilesSettling = this.runs.some((run) => !run.isAt(this.project.revisionOf(run.plan)));
    if (this.areFilesSettling) this.onChange();
  }

  /** Headers, sibling modules, models or the config may all be different now. */
  filesSettled(): void {
    this.reader = this.freshReader();
    void this.analyse();
  }

  hints(): FitHints[] {
    const read = this.analysis.fits;
    const planned = this.plannedFitCount === read.length ? this.planned : [];
    const fits = Array.from({ length: Math.max(read.length, planned.length) }, (_, index) => {
      const seen = planned[index]?.seen;
      // What was read follows the text as it is typed.
      return seen
        ? { ...seen, ...(read[index] && { span: read[index].span, inputs: read[index].inputs }) }
        : read[index];
    });
    return fits.map((fit, index) => {
      if (!planned[index]) return { index, fit, findings: findingsOf({ fit }) };
      const { run, isOutdated } = planned[index];
      const results = { ...run?.previous, ...run?.results };
      const evidence: Evidence = { fit, plan: run?.plan, ...results };
      const isRefreshing =
        this.areFilesSettling || Object.keys(results).length > Object.keys(run?.results ?? {}).length;
      const findings = findingsOf(evidence).filter(
        ({ feature }) =>
          feature === undefined || fit.unknown !== undefined || (fit.features?.includes(feature) ?? true),
      );
      return {
        index,
        fit,
        run,
        isUnplanned: !run,
        findings,
        stale: isOutdated ? 'script' : isRefreshing ? 'files' : undefined,
      };
    });
  }

  dispose(): void {
    this.replanSoon.dispose();
    this.planning?.abort();
    this.analysed = undefined;
    for (const run of this.runs) run.stop();
  }

  private freshReader(): ScriptReader {
    const script = this.source.path;
    return new ScriptReader(
      (needs) => this.project.call('scriptNeeds', { ...this.project.scopeOf(script), script, ...needs }),
      (name) => importedText(name, script, this.project.scopeOf(script).root),
    );
  }

  private async replan(): Promise<void> {
    this.planning?.abort();
    const { signal } = (this.planning = new AbortController());
    const { fits } = this.analysis;
    const [script, cells] = [this.source.path, this.source.cells.map((cell) => cell.getText())];
    try {
      // Only a script that is not seen to save its model needs the workspace's help to find it.
      if (fits.some(({ savedTo, source }) => savedTo.length === 0 || !source) && !this.project.found)
        await this.project.ready();
      const known = [
        ...this.project.plans,
        ...this.runs.flatMap(({ plan, results }) => (results.audit && plan.audit.training ? plan : [])),
      ];
      const params = { ...this.project.scopeOf(script), script, cells, fits, known };
      // A file that trains nothing, and was never watched, does not start the worker.
      const isIdle = fits.length === 0 && !(await hasObservations(dirname(script), params.root));
      const found = isIdle ? { fits, plans: [] } : await this.project.call('planFits', params, { signal });
      if (signal.aborted) return;
      const earlier = this.runs;
      this.planned = found.plans.map((plan, index) => ({
        ...(plan && this.follow(plan, found.fits[index], earlier)),
        seen: (plan?.observation ?? found.fits[index].isSettledByModel) ? found.fits[index] : undefined,
      }));
      this.plannedFitCount = fits.length;
      for (const run of earlier) if (!this.runs.includes(run)) run.stop();
      this.problem = undefined;
      this.areFilesSettling = false;
      this.onChange();
    } catch (error) {
      this.fail(error);
    }
  }

  private follow(current: Plan, fit: Fit, earlier: readonly Run[]) {
    const before = earlier.find((each) => each.plan.id === current.id);
    const training = this.trainingOf(current, before);
    const plan = { ...current, audit: { ...current.audit, training } };
    const run = before ?? new Run(plan, this.project, this.onChange);
    const steps: Step[] = !isAuditable({ fit, plan })
      ? ['profile']
      : plan.audit.preview
        ? ['profile', 'audit', 'proxies']
        : ['audit', 'proxies', 'profile', 'history'];
    const possible = steps.filter((step) => step !== 'proxies' || plan.audit.protected?.length);
    run.follow(plan, this.project.revisionOf(plan), possible, setting('autoAudit'));
    const isOutdated =
      !!training && !!current.audit.training && trainingKey(training) !== trainingKey(current.audit.training);
    return { run, isOutdated };
  }

  /** A saved model was made by the script as it was, so edits must not change how that model is fed. */
  private trainingOf({ audit, observation }: Plan, before?: Run): Training | undefined {
    const { model, training } = audit;
    if (model === undefined || !training || observation) return training;
    const versions = filesOf(audit)
      .map((path) => this.project.versions.of(path))
      .join();
    const [known, result] = [this.trainedWith.get(model), before?.results.audit];
    const isSound =
      known?.versions === versions &&
      (known.isSound === true || (result !== undefined && !result.context.stale));
    this.trainedWith.set(model, isSound ? { ...known, isSound } : { versions, training });
    return isSound ? known.training : training;
  }

  private fail(error: unknown): void {
    if (error instanceof Cancelled) return;
    for (const run of this.runs) run.stop();
    this.planned = [];
    this.problem = messageOf(error);
    this.onChange();
  }
}
