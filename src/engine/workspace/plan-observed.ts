// Puts what a run showed in the place of what was read from its script.
import { dirname, resolve } from 'node:path';
import type { CodePlace, ModelSummary } from '../../config/observation';
import type { AuditSpec } from '../../config/spec';
import type { ScriptRule } from '../../core/prepare/cutoffs';
import { capturedModel } from '../../protocol/audit-files';
import type { Plan, PlannedScript, Scope, ScriptPlace } from '../../protocol/workspace';
import { fileState } from '../../runtime/files';
import {
  changedFile,
  observationsAbove,
  observedFile,
  scriptOf,
  type Observation,
} from '../../runtime/observations';
import type { Fit, Span } from '../../script/analysis';
import { InputError, refusal } from '../../core/errors';
import { OpenAudit } from '../open/audit';
import { OUTPUT_COLUMNS } from '../open/observed';
import type { Request } from '../request';
import { pythonFor } from './catalogue';
import { settledAbout } from './config-file';
import { configFor } from './read-config';
import { completePlan, hasOutput, overridden } from './plan';

/** The newest run that fitted a model from this file. */
async function lastRunOf({ script, root }: ScriptPlace): Promise<Observation | undefined> {
  return (await observationsAbove(dirname(script), root)).find((observation) =>
    observation.models.some((model) => placeIn(script, observation, model)),
  );
}

export const wasObserved = async (place: ScriptPlace): Promise<boolean> =>
  (await lastRunOf(place)) !== undefined;

const placesIn = (script: string, { root }: Observation, { places }: ModelSummary) =>
  places.filter(({ file }) => resolve(root, file) === script);

const placeIn = (script: string, observation: Observation, model: ModelSummary) =>
  placesIn(script, observation, model).at(0);

/** The nearest line that reads as it did in the run, or else the line of that number. */
function spanOf({ cell, line, text }: CodePlace, cells: readonly string[]): Span {
  const lines = cells.flatMap((source, at) =>
    [...source.matchAll(/(?<![^\n])([ \t]*)(.*)/g)].map(({ index, 0: whole, 1: indent }, number) => ({
      span: { cell: at, start: index + indent.length, end: index + whole.length },
      distance: +(whole.trim() !== text) * 1e9 + Math.abs(at - cell) * 1e5 + Math.abs(number + 1 - line),
    })),
  );
  return lines.sort((a, b) => a.distance - b.distance).at(0)?.span ?? { cell: 0, start: 0, end: 0 };
}

const overlap = (a: Span, b: Span) => a.cell === b.cell && a.start < b.end && b.start < a.end;

/** Whatever names other rows, another model or other inputs is about something else than the run. */
function isAboutRun(spec: AuditSpec, sources: readonly string[]): boolean {
  const isOtherData = spec.data !== undefined && !sources.includes(spec.data);
  return !(hasOutput(spec) || isOtherData || (spec.heldOut ?? spec.features ?? spec.preprocessors));
}

/** `--python` is told why a model fails. Consent that came with a run must not cost the audit of its outputs. */
async function usesModel(
  data: string,
  { reading, outputs, label }: NonNullable<ModelSummary['found']>,
  scope: Scope,
  request: Request,
) {
  if (reading !== 'python') return reading === 'native';
  const model = capturedModel(data);
  const python = pythonFor([model], scope);
  if (!outputs || scope.overrides?.python) return true;
  return (
    python !== undefined &&
    !(
      (await new OpenAudit({ data, model, label, python }, request).outputs().catch(refusal)) instanceof
      InputError
    )
  );
}

/** A script may measure the default, and apply another cut-off where the probe cannot see. */
const isRuleUnseen = (
  { cutoffs }: ScriptRule,
  seen: 'none' | 'default' | 'own' | undefined,
  hasModel: boolean,
) => cutoffs.some(({ use }) => seen === 'none' || (seen === 'default' && hasModel && use === 'applied'));

interface Candidate {
  readonly observation: Observation;
  readonly at: number;
  /** The fit as it was read, and its plan, where the reading has them. */
  readonly fit?: Fit;
  readonly read?: Plan | null;
}

async function planOf(
  { observation, at, fit, read }: Candidate,
  place: ScriptPlace,
  request: Request,
): Promise<Plan | undefined> {
  const { root, folder, files, models, endedAt } = observation;
  const { title, found, ...summary } = models[at];
  const script = scriptOf(observation, models[at]);
  const sources = summary.sources.map((path) => resolve(root, path));
  const config = await configFor(dirname(script), place.root);
  const entries = config.specs.filter((spec) => spec.script === script);
  const stated = entries.find((spec) => isAboutRun(spec, sources));
  if (!isAboutRun(place.overrides ?? {}, sources) || (!stated && read?.config.index !== undefined))
    return undefined;
  const inherited =
    stated ??
    (sources.length > 0 ? await settledAbout(sources[0], found?.label, config, place, request) : {});
  const spec = overridden(inherited, place.overrides);

  const data = observedFile(folder, at);
  const isRead = found !== undefined && (await usesModel(data, found, place, request));
  const outputs = found?.outputs ?? 'prediction';
  const changed = await changedFile(observation);
  // A model that reading can audit is better than a run that is out of date, or that scored no held-out rows.
  const isInformative = found?.isHeldOut === true && (isRead || found.outputs !== undefined);
  const saved = read?.audit.model === undefined ? undefined : await fileState(read.audit.model);
  if (saved && (changed !== undefined || saved.modified > endedAt || !isInformative)) return undefined;

  const training = read?.audit.training;
  const audit = {
    ...spec,
    name: spec.name === undefined ? title : models.length > 1 ? `${spec.name}: ${title}` : spec.name,
    script,
    data,
    read: undefined,
    label: spec.label ?? found?.label ?? (false as const),
    ...(isRead
      ? { model: capturedModel(data) }
      : { [outputs]: OUTPUT_COLUMNS[outputs], features: found?.features }),
    training: training && {
      ...training,
      data,
      read: {},
      features: found?.features ?? null,
      merged: undefined,
      transformers: undefined,
    },
    rules:
      fit?.rule && isRuleUnseen(fit.rule, found?.decisions, isRead)
        ? [{ script: place.script, rule: fit.rule }]
        : undefined,
    sideFiles: files.map(({ path }) => resolve(root, path)),
  };
  const index = stated && config.specs.indexOf(stated);
  const scripted = ['data', 'model', 'score', 'prediction'] as const;
  const plan = await completePlan({ audit, config: { file: config.file, index }, scripted }, place, request);
  const isWaiting = found?.reading === 'python' && !pythonFor([capturedModel(data)], place);
  const needsPython = isWaiting ? capturedModel(data) : undefined;
  return { ...plan, id: JSON.stringify([script, title]), observation: { changed, needsPython } };
}

/** The script's fits and their plans, with those of its last run in their places, and after them any that reading missed. */
export async function withObserved(
  read: PlannedScript,
  cells: readonly string[],
  place: ScriptPlace,
  request: Request,
): Promise<PlannedScript> {
  const observation = await lastRunOf(place);
  if (!observation) return read;
  const [fits, plans] = [[...read.fits], [...read.plans]];
  for (const [at, model] of observation.models.entries()) {
    const spans = placesIn(place.script, observation, model).map((each) => spanOf(each, cells));
    if (spans.length === 0) continue;
    const free = [...read.fits.keys()].filter(
      (each) => !plans[each]?.observation && spans.some((span) => overlap(span, fits[each].span)),
    );
    const index = free.find((each) => fits[each].estimator === model.estimator) ?? free.at(0);
    const fit = index === undefined ? undefined : read.fits[index];
    const plan = await planOf({ observation, at, fit, read: fit && read.plans[index!] }, place, request);
    if (!plan) continue;
    const { label = null, features = null } = model.found ?? {};
    const seen = { estimator: model.estimator, label, features };
    plans[index ?? fits.length] = plan;
    fits[index ?? fits.length] = !fit
      ? { ...seen, span: spans[0], inputs: null, savedTo: [] }
      : features && !(plan.observation!.changed && fit.features)
        ? { ...fit, ...seen, unknown: undefined, assumed: undefined }
        : fit;
  }
  return { fits, plans };
}

/** Once a script has been watched, its previews are of no interest; nor, beside a model that it saves, those it only tries. */
export function plansWorthAuditing({ fits, plans }: PlannedScript): (Plan | null)[] {
  if (!plans.some((plan) => plan?.observation)) return [...plans];
  const isSaved = (at: number) => fits[at].savedTo.length > 0;
  const savesOne = plans.some((plan, at) => plan?.observation && isSaved(at));
  const isKept = (plan: Plan | null, at: number) =>
    plan?.observation ? !savesOne || isSaved(at) || fits[at].estimator === 'Decisions' : !plan?.audit.preview;
  // Scripts tend to end on their best model.
  return plans.filter(isKept).reverse();
}
