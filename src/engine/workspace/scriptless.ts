// A model that no script explains: its data, its saved preparation and its held-out rows are found by trial.
import { basename, dirname } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import { InputError, refusal } from '../../core/errors';
import { spreadRows } from '../../core/model/bind/sample';
import type { Model } from '../../core/model/model';
import { targetOf } from '../../core/prepare/training-rows';
import { setBy } from '../../core/settings';
import { pick } from '../../core/stats/indices';
import { weightedCorrelation } from '../../core/stats/sums';
import { takeRows } from '../../core/table/table';
import { NotAModel, type StepKind } from '../../formats/not-a-model';
import type { Plan, Scope } from '../../protocol/workspace';
import { loadModel } from '../../runtime/load-model';
import { OpenAudit } from '../open/audit';
import { recordedSplit } from '../open/recorded-split';
import type { Request } from '../request';
import { modelEntry, type DataEntry } from './catalogue';
import { settledAbout } from './config-file';
import { pairedData } from './pairing';
import { completePlan, overridden } from './plan';
import { modelsIn, stepsBetween } from './project-files';
import { configFor } from './read-config';

const SCORED_ROWS = 500;
const MOST_FILES = 24;
const MOST_TRANSFORMERS = 3;
/** From `run/model/` to `run/transformer/`. */
const MOST_STEPS = 2;

const NAMES_STEP = /preproc|transformer|scaler/i;

/** The plan of files that were put together by guessing. */
export async function proposed(spec: AuditSpec & { data: string }, scope: Scope, request: Request) {
  const config = await configFor(dirname(spec.model ?? spec.data), scope.root);
  const settled = await settledAbout(spec.data, spec.label || undefined, config, scope, request);
  const audit = overridden({ ...settled, ...spec }, scope.overrides);
  const keys = spec.model
    ? (['data', 'preprocessors', 'heldOut'] as const)
    : (['score', 'prediction'] as const);
  const guessed = keys.filter((key) => spec[key] && (key === 'data' || audit[key] === spec[key]));
  return completePlan({ audit, config: { file: config.file }, guessed }, scope, request);
}

/** The nearest files of each kind of step. One that cannot be read is known by its name alone. */
async function stepsNear(model: string, scope: Scope, request: Request) {
  const near = (await modelsIn(scope, request))
    .map((path) => ({ path, steps: stepsBetween(model, path) }))
    .filter(({ steps }) => steps <= MOST_STEPS)
    .sort((a, b) => a.steps - b.steps);
  const found: { path: string; steps: number; holds: StepKind | 'unread' }[] = [];
  for (const file of near.slice(0, MOST_FILES)) {
    const entry = await modelEntry(file.path, scope, request);
    if (entry instanceof NotAModel && entry.holds) found.push({ ...file, holds: entry.holds });
    else if (entry instanceof InputError && NAMES_STEP.test(basename(file.path)))
      found.push({ ...file, holds: 'unread' });
  }
  return (kind: StepKind | 'unread') =>
    found.filter(({ holds, steps }) => holds === kind && steps === found[0].steps).map(({ path }) => path);
}

/** Ways to put the steps near a model in front of it, fullest first. A file that does not fit is left out. */
async function* preparations(model: string, scope: Scope, request: Request) {
  const filesOf = await stepsNear(model, scope, request);
  const transformers = filesOf('transformer').slice(0, MOST_TRANSFORMERS);
  const pairs = transformers.flatMap((last) =>
    transformers.flatMap((first) => (first === last ? [] : [[last, first]])),
  );
  for (const chain of [...transformers.map((only) => [only]), ...pairs, []]) {
    let prepared: { preprocessors: string[]; entry: Model } | undefined;
    // From the model outwards, since only a named input can be encoded.
    for (const step of [...filesOf('names'), ...chain, ...filesOf('encoders')]) {
      const preprocessors: string[] = [step, ...(prepared?.preprocessors ?? [])];
      const loaded = await loadModel(model, { preprocessors, threads: 1 }).catch(refusal);
      if (loaded instanceof InputError && chain.includes(step)) break;
      if (loaded instanceof InputError) continue;
      loaded.dispose?.();
      prepared = { preprocessors, entry: loaded };
    }
    if (prepared && chain.every((step) => prepared.preprocessors.includes(step)))
      yield { ...prepared, isPair: chain.length > 1 };
  }
}

async function* specsFor(
  model: string,
  data: string | undefined,
  tables: ReadonlyMap<string, DataEntry>,
  scope: Scope,
  request: Request,
) {
  for await (const { preprocessors, entry, isPair } of preparations(model, scope, request)) {
    const raw = pairedData(model, entry, tables);
    if (raw !== undefined) yield { data: raw, model, preprocessors, isPair };
  }
  if (data !== undefined) yield { data, model, isPair: false };
}

/** How closely a model's scores follow the label. Inputs on a wrong scale loosen that. */
async function skillOf(audit: OpenAudit): Promise<number> {
  const [{ model, rows }, label] = [await audit.anyModel(), await audit.label()];
  const sample = Int32Array.from(spreadRows(rows.rowCount, SCORED_ROWS));
  const scores = await model.predict(takeRows(rows, sample));
  const target = label && targetOf(label.column, sample, model.task !== 'regression');
  if (!target || scores.length !== sample.length) return 0;
  return (
    Math.abs(
      weightedCorrelation(
        scores,
        pick(target, sample),
        scores.map(() => 1),
      ),
    ) || 0
  );
}

/** Undefined where no data file fits. `label` is that of a script whose steps cannot be replayed. */
export async function planScriptless(
  model: string,
  tables: ReadonlyMap<string, DataEntry>,
  scope: Scope,
  request: Request,
  label?: string,
): Promise<Plan | undefined> {
  const entry = await modelEntry(model, scope, request);
  if (!entry || entry instanceof InputError) return undefined;
  const data = pairedData(model, entry, tables);
  const plain = data === undefined ? undefined : await proposed({ data, model, label }, scope, request);
  if (!entry.task || plain?.large || plain?.audit.python) return plain;
  const running = [];
  for await (const { isPair, ...spec } of specsFor(model, data, tables, scope, request)) {
    const plan = await proposed({ ...spec, label }, scope, request);
    const audit = new OpenAudit(plan.audit, request);
    const skill = plan.large ? 0 : await skillOf(audit).catch(refusal);
    if (skill instanceof InputError) continue;
    const heldOut = plan.large || plan.audit.heldOut ? undefined : await recordedSplit(audit);
    if (heldOut !== undefined) return proposed({ ...spec, label, heldOut }, scope, request);
    // Two files may be two versions of one step, so only the model's record can vouch for both.
    if (!isPair) running.push({ plan, skill });
  }
  const best = running.sort((a, b) => b.skill - a.skill).at(0)?.plan;
  const takesNumbers = entry.inputs.every(({ type, trainedOn }) => type === 'number' && !trainedOn);
  const unread = best && takesNumbers && !best.audit.preprocessors;
  const [step] = unread ? (await stepsNear(model, scope, request))('unread') : [];
  if (step)
    throw new InputError(
      `${model}: It seems to take its inputs from ${basename(step)}, which cannot be read. If it takes the data as it is, name the data${setBy('data')}.`,
    );
  // One that does not run is still planned, so that it says what is wrong.
  return best ?? (plain && { ...plain, cannotRun: true });
}
