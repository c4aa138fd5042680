import { basename, relative } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import { InputError, refusal } from '../../core/errors';
import { groupedBy } from '../../core/maps';
import { recipeKey } from '../../core/prepare/recipe';
import { soundsLikeOutcome } from '../../core/roles/guess';
import { tidyText } from '../../core/table/cells';
import { NeedsPython } from '../../formats/needs-python';
import { NotAModel } from '../../formats/not-a-model';
import type { FoundFile, Plan, Scope } from '../../protocol/workspace';
import { areCopies } from '../../runtime/files';
import { findFiles } from '../../runtime/find-files';
import { OpenAudit } from '../open/audit';
import type { Handler, Request } from '../request';
import { dataEntry, modelEntry, type DataEntry } from './catalogue';
import { readConfig } from './read-config';
import { guessedPreview } from './guessed-preview';
import { locateFits } from './locate-fits';
import { obstacleTo } from './obstacles';
import { planFits } from './plan-fits';
import { plansWorthAuditing, wasObserved } from './plan-observed';
import { distinctPlans, isAudit, planSpec } from './plan-spec';
import { isTest } from './project-files';
import { planScriptless, proposed } from './scriptless';
import { analyzeCells, readCells } from './scripts';
import { isDataOnly } from '../../protocol/audit-files';
import { hasGroups } from '../../protocol/audit';

const DATA_FILES_OFFERED = 3;

/** One pass over a workspace. A file that cannot be used is listed with the reason, and spoils nothing else. */
class Survey {
  readonly files: FoundFile[] = [];
  readonly plans: Plan[] = [];
  private readonly tables = new Map<string, DataEntry>();

  constructor(
    private readonly scope: Scope,
    private readonly request: Request,
  ) {}

  async visit(kind: FoundFile['kind'], paths: readonly string[], look: (path: string) => Promise<void>) {
    for (const path of paths) {
      await this.request.job.checkpoint();
      try {
        await look(path);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const isListed = this.files.some(({ problem }) => problem === error.message);
        if (error instanceof NotAModel || isListed) continue;
        this.files.push({ path, kind, problem: error.message, needsPython: error instanceof NeedsPython });
      }
    }
  }

  readonly config = async (file: string) => {
    const config = { file, specs: await readConfig(file) };
    for (const spec of config.specs.filter(isAudit)) {
      await this.visit(
        'config',
        [file],
        async () => void this.plans.push(...(await planSpec(spec, config, this.scope, this.request))),
      );
    }
  };

  readonly data = async (path: string) => {
    const entry = await dataEntry(path, this.request);
    if (entry instanceof InputError) throw entry;
    this.tables.set(path, entry);
    this.files.push({ path, kind: 'data', description: `${entry.columns.length} columns` });
  };

  /** `scripted` models get their data from the script that saves them. */
  async model(path: string, scripted: ReadonlySet<string>) {
    const entry = await modelEntry(path, this.scope, this.request);
    if (entry instanceof InputError) throw entry;
    const isTaken = scripted.has(path) || this.plans.some(({ audit }) => audit.model === path);
    const original = entry && !isTaken ? await this.originalOf(path, scripted) : undefined;
    if (original !== undefined) {
      this.files.push({
        path,
        kind: 'model',
        description: `a copy of ${relative(this.scope.root, original)}`,
      });
      return;
    }
    const plan = isTaken ? undefined : await planScriptless(path, this.tables, this.scope, this.request);
    if (plan) this.plans.push(plan);
    // An image or text model needs no table: it explains one picture or sentence at a time.
    const unpaired =
      entry && !isTaken && !plan && !entry.inputs.at(0)?.medium
        ? `${path}: No data file has the columns that this model reads.`
        : undefined;
    this.files.push({
      path,
      kind: 'model',
      description: entry?.description ?? 'too large to open unasked',
      problem: unpaired,
    });
  }

  private async originalOf(path: string, scripted: ReadonlySet<string>) {
    for (const other of [...scripted, ...this.plans.flatMap(({ audit }) => audit.model ?? [])])
      if (basename(other) === basename(path) && (await areCopies(other, path))) return other;
    return undefined;
  }

  /** The model files that a watched script saves are those that the run showed, so they need no audit of their own. */
  giveWayToRun(plans: readonly (Plan | null)[], saved: readonly string[], script: string): void {
    if (!plans.some((plan) => plan?.observation)) return;
    const isShown = (path?: string) => path !== undefined && saved.includes(path);
    const others = this.plans.filter(
      ({ audit, config }) => config.index !== undefined || !isShown(audit.model),
    );
    this.plans.splice(0, Infinity, ...others);
    for (const [at, { path, kind }] of this.files.entries())
      if (isShown(path)) this.files[at] = { path, kind, description: `as saved by ${basename(script)}` };
  }

  readonly savedOutputs = async (data: string) => {
    const saved = this.tables.get(data)?.savedOutput;
    if (saved && !this.plans.some(({ audit }) => audit.data === data && !isDataOnly(audit)))
      await this.propose({ data, ...saved });
  };

  /** False for a guess that is known to give no numbers. What the user has set up is not second-guessed. */
  readonly mayRun = ({ audit, config, cannotRun }: Plan): boolean => {
    if (config.index !== undefined) return true;
    const { data, label, training, preview } = audit;
    const columns = this.tables.get(data)?.columns.map(tidyText);
    const isElsewhere = training?.merged ?? training?.isLabelComputed ?? training?.read.names;
    const lacksLabel =
      preview && label !== undefined && !isElsewhere && columns?.includes(tidyText(label)) === false;
    const isUnread = this.files.some(({ path, problem }) => problem && path === audit.model);
    return !isDataOnly(audit) && !isUnread && !cannotRun && !lacksLabel && hasGroups(audit);
  };

  readonly dataAlone = async (data: string) => {
    if (this.tables.has(data) && !this.plans.some(({ audit }) => audit.data === data))
      await this.propose({ data });
  };

  private async propose(spec: AuditSpec & { data: string }) {
    this.plans.push(await proposed(spec, this.scope, this.request));
  }
}

/** Of several scripts that save one model, only the first that it confirms, if it confirms any. */
async function withoutFalseMakers(plans: readonly Plan[], request: Request): Promise<Plan[]> {
  const makers: Plan[] = [];
  for (const rivals of groupedBy(
    plans.filter(({ audit, large, observation }) => audit.model && audit.training && !large && !observation),
    ({ audit }) => audit.model,
  ).values()) {
    if (new Set(rivals.map(({ audit }) => audit.script)).size < 2) continue;
    for (const plan of rivals) {
      const data = await new OpenAudit(plan.audit, request).data().catch(refusal);
      if (data instanceof InputError || !data.proof?.provesRows || data.proof.since) continue;
      makers.push(plan);
      break;
    }
  }
  const made = new Set(makers.map(({ audit }) => audit.model));
  const isOutdone = (plan: Plan) =>
    made.has(plan.audit.model) && !makers.includes(plan) && plan.config.index === undefined;
  return plans.filter((plan) => !isOutdone(plan));
}

/** A script that calls another's training code would list that one's preview again, unless it adds a cut-off. */
function withoutEchoes(plans: readonly Plan[], ofCallers: ReadonlySet<Plan | null>): Plan[] {
  const keyOf = ({ audit: { data, label, training, rules } }: Plan) => {
    const { features, learner, recipe } = training ?? {};
    const cutoffs = rules?.flatMap(({ rule }) => rule.cutoffs).length ?? 0;
    return JSON.stringify([data, label, features, learner, recipe && recipeKey(recipe), cutoffs]);
  };
  const previews = plans.filter(({ audit, config }) => audit.preview && config.index === undefined);
  const echoes = [...groupedBy(previews, keyOf).values()].flatMap((alike) => {
    const original = alike.find((plan) => !ofCallers.has(plan)) ?? alike[0];
    return alike.filter((plan) => plan !== original && ofCallers.has(plan));
  });
  return plans.filter((plan) => !echoes.includes(plan));
}

/** A model that only fills the gaps in another's input decides nothing about anyone. */
function withoutGapFillers(plans: readonly Plan[]): Plan[] {
  const feeds = ({ audit: own }: Plan, { audit: other }: Plan) =>
    own.data === other.data &&
    other.training?.features?.includes(own.label!) === true &&
    soundsLikeOutcome(other.label ?? '');
  const isFiller = (plan: Plan) =>
    plan.audit.preview === true &&
    plan.config.index === undefined &&
    !soundsLikeOutcome(plan.audit.label ?? '') &&
    plans.some((other) => feeds(plan, other));
  return plans.filter((plan) => !isFiller(plan));
}

export const discover: Handler<'discover'> = async ({ openedData, ...scope }, request) => {
  request.stage('Looking for models and data');
  const found = await findFiles(scope.root);
  const survey = new Survey(scope, request);
  await survey.visit('config', found.configs, survey.config);
  await survey.visit('data', found.data, survey.data);

  const fitsOf = new Map<string, Awaited<ReturnType<typeof locateFits>>>();
  // A project's tests train on samples of their own. They count only for the model files that they write, and last.
  const isTestFile = (script: string) => isTest(relative(scope.root, script));
  const scripts = found.scripts.toSorted((a, b) => +isTestFile(a) - +isTestFile(b));
  await survey.visit('script', scripts, async (script) => {
    const cells = await readCells(script);
    const place = { ...scope, script };
    const { fits } = await analyzeCells(cells, place, request);
    const isOnlyTest =
      isTestFile(script) && fitsOf.size > 0 && fits.every(({ savedTo }) => savedTo.length === 0);
    if ((fits.length > 0 && !isOnlyTest) || (await wasObserved(place)))
      fitsOf.set(script, await locateFits(fits, place, request));
  });
  const scripted = new Set(
    [...fitsOf.values()].flat().flatMap(({ training, models }) => (training ? models : [])),
  );
  await survey.visit('model', found.models, (path) => survey.model(path, scripted));

  const obstacles: string[] = [];
  const ofCallers = new Set<Plan | null>();
  const [known, unsaved]: Plan[][] = [[...survey.plans], []];
  await survey.visit('script', [...fitsOf.keys()], async (script) => {
    const located = fitsOf.get(script)!;
    const [cells, fits] = [await readCells(script), located.map(({ fit }) => fit)];
    const planned = await planFits({ ...scope, script, cells, fits, known }, request);
    for (const [at, { isInOtherFile }] of planned.fits.entries())
      if (isInOtherFile) ofCallers.add(planned.plans[at]);
    const plans = plansWorthAuditing(planned);
    survey.files.push({ path: script, kind: 'script', description: planned.fits.at(-1)?.estimator });
    const replaced = planned.plans.flatMap((plan, at) =>
      plan?.observation ? (located.at(at)?.models ?? []) : [],
    );
    survey.giveWayToRun(plans, replaced, script);
    const isPreviewable = ({ audit }: Plan) => audit.preview && hasGroups(audit) && audit.label !== undefined;
    const distinct = distinctPlans(plans);
    const first = distinct[0]?.audit.preview ? distinct.find(isPreviewable) : undefined;
    const worthListing = distinct.filter((plan) => !plan.audit.preview || plan === first);
    // A data file that cannot be read is listed with its own problem.
    const isUnread = ({ audit }: Plan) =>
      survey.files.some(({ path, problem }) => problem && path === audit.data);
    if (worthListing.length === 0 && planned.fits.length > 0 && !distinct.some(isUnread))
      obstacles.push(`${script}: ${obstacleTo(planned)}`);
    survey.plans.push(...worthListing);
    unsaved.push(...distinctPlans(plans).filter((plan) => plan.unsaved !== undefined));
  });
  await survey.visit('data', found.data, survey.savedOutputs);
  const readable = survey.files
    .filter(({ kind, problem }) => kind === 'data' && !problem)
    .map(({ path }) => path);
  const fits = [...fitsOf]
    .flatMap(([script, located]) => located.map(({ fit }) => ({ script, fit })))
    .filter(({ fit }) => !fit.learnsNoColumn);
  const { script, fit } = fits.findLast(({ fit }) => fit.learner?.name) ?? fits.at(-1) ?? {};
  const isProject = fit !== undefined || survey.files.some(({ needsPython }) => needsPython);
  if (isProject && !survey.plans.some(survey.mayRun))
    await survey.visit('script', [script ?? scope.root], async () => {
      const plan = await guessedPreview(fit, readable, { ...scope, script }, request);
      if (plan) survey.plans.push(plan);
    });
  if (openedData) {
    const unasked = survey.plans.every(({ audit }) => isDataOnly(audit))
      ? readable.slice(0, DATA_FILES_OFFERED)
      : [];
    await survey.visit('data', [...unasked, ...openedData], survey.dataAlone);
  }
  return {
    plans: distinctPlans(
      await withoutFalseMakers(withoutGapFillers(withoutEchoes(survey.plans, ofCallers)), request),
    ),
    unsaved,
    obstacles,
    files: survey.files,
    unread: found.unread,
  };
};
