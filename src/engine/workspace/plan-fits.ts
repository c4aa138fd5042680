import { basename, dirname, join } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import { InputError } from '../../core/errors';
import { matchInputs } from '../../core/model/bind/match';
import type { Audit } from '../../protocol/audit';
import type { Plan, ScriptPlace } from '../../protocol/workspace';
import { exists } from '../../runtime/files';
import { UNNAMED_FILE } from '../../script/analysis';
import type { Handler, Request } from '../request';
import { dataEntry, modelEntry } from './catalogue';
import { settledAbout } from './config-file';
import { configFor, type Configured } from './read-config';
import { departuresOf } from './departures';
import { locateFits } from './locate-fits';
import { isDescribedBy, type LocatedFit } from './located-fit';
import { orPreview } from './fall-back';
import { completePlan, hasOutput, overridden, type Draft } from './plan';
import { withObserved } from './plan-observed';
import { locateData } from './project-files';
import { analyzeCells, readCells } from './scripts';

/** Whether an audit is about this fit's model. One that names only the script is about all of its fits. */
export function covers(
  spec: AuditSpec,
  located: LocatedFit,
  all: readonly LocatedFit[],
  script: string,
): boolean {
  if (spec.model === undefined) return spec.script === script && !(spec.score ?? spec.prediction);
  const saver = all.findLast(({ models }) => models.includes(spec.model!));
  return saver ? saver === located : spec.script === script && located === all.at(-1);
}

/** A script that trains on all of one file is best judged on another that it scores, or else on the `test.csv` beside its `train.csv`, if that has labels. */
async function testFileFor(
  { fit, training }: LocatedFit,
  place: ScriptPlace,
  request: Request,
): Promise<string | undefined> {
  if (
    !training ||
    training.recipe?.steps.some(({ op }) => op === 'split' || op === 'fold') ||
    training.recipe?.scored?.some((step) => step !== training.recipe!.rows)
  )
    return undefined;
  const { data } = training;
  const scored = await Promise.all(
    (fit.scoredFiles ?? []).map(({ path }) => locateData(path, place, request)),
  );
  const own = await dataEntry(data, request);
  for (const test of [...scored.reverse(), join(dirname(data), basename(data).replace('train', 'test'))]) {
    const other =
      test !== undefined && test !== data && (await exists(test)) && (await dataEntry(test, request));
    if (!other || own instanceof InputError || other instanceof InputError) continue;
    if (own.columns.every((name) => other.columns.includes(name))) return test;
  }
  return undefined;
}

/**
 * Null when neither the script nor `stated` says which data the fit learns from.
 * A model among the `known` plans stays its fit's, so that an edit does not turn its audit into a preview.
 */
export async function planFit(
  located: LocatedFit,
  stated: AuditSpec | undefined,
  config: Configured,
  place: ScriptPlace,
  request: Request,
  known: readonly Plan[] = [],
) {
  const { fit, training, models, index: fitIndex } = located;
  const inherited =
    stated ??
    (training ? await settledAbout(training.data, training.label ?? undefined, config, place, request) : {});
  const spec = overridden(inherited, place.overrides);
  const model = hasOutput(spec) ? spec.model : models[0];
  const testFile = spec.data === undefined && model ? await testFileFor(located, place, request) : undefined;
  const data = spec.data ?? testFile ?? training?.data;
  if (data === undefined) return null;
  const preview = spec.preview ?? (!hasOutput({ ...spec, model }) || undefined);
  const index = stated && config.specs.includes(stated) ? config.specs.indexOf(stated) : undefined;
  const isRenamed = stated?.script !== undefined && !(await exists(stated.script));
  // The label is stored all the same, since the direction is said of it.
  const isMatched = fit.source?.path === UNNAMED_FILE && spec.data === undefined;
  const isScripted = {
    data: data === training?.data && fit.source?.path !== UNNAMED_FILE,
    model: located.isAlone && model === models[0],
  };
  const draft: Draft = {
    audit: {
      ...spec,
      // A stand-in that learnt a guessed label would be another kind of model altogether.
      ...(preview && fit.learnsNoColumn && !fit.computedLabel && { label: spec.label ?? false }),
      script: place.script,
      data,
      model,
      preview,
      training,
      rules: fit.rule && [{ script: place.script, rule: fit.rule }],
    },
    config: { file: config.file, index },
    scripted: (['data', 'model'] as const).filter((key) => isScripted[key]),
    departures: stated && index !== undefined ? departuresOf(stated, located, place.script, isRenamed) : [],
    guessed: testFile || isMatched ? ['data'] : [],
    unsaved: preview && !spec.preview && !located.isOutdone ? fit.savedTo[0] : undefined,
    fitIndex,
  };
  const plan = await completePlan(draft, place, request);
  const isKnown = known.some(({ id, audit }) => id === plan.id && audit.training);
  if (hasOutput(spec) || isKnown || (fit.learnsNoColumn && !fit.computedLabel)) return plan;
  const planPreview = (unread: Audit['unread']) => {
    const audit = {
      ...draft.audit,
      data: spec.data ?? training!.data,
      model: undefined,
      preview: true,
      unread,
    };
    return completePlan({ ...draft, audit, guessed: [], unsaved: basename(model!) }, place, request);
  };
  return orPreview(plan, planPreview, place, request);
}

/** A model that no script is seen to save may still be this fit's, if it reads the same columns. */
async function unclaimedModelFor(
  { fit, training, models }: LocatedFit,
  known: readonly Plan[],
  place: ScriptPlace,
  request: Request,
) {
  for (const plan of known) {
    const { model, data, script, trainedBy = script } = plan.audit;
    if (model === undefined || plan.audit.training || (trainedBy ?? place.script) !== place.script) continue;
    if (models.includes(model) && !training) return plan;
    const isNear = training ? training.data === data : dirname(model) === dirname(place.script);
    if (!isNear || fit.savedTo.length > 0) continue;
    const entry = await modelEntry(model, place, request);
    if (!entry || entry instanceof InputError || !isDescribedBy(entry.description, fit)) continue;
    if (!training?.features || training.unknown !== undefined) return plan;
    const match = matchInputs(entry, training.features);
    if (match.share === 1 && match.columns.length === training.features.length) return plan;
  }
  return undefined;
}

/** The one entry whose script is gone, where this script has none of its own: it has been renamed. */
async function orphanFor(script: string, { specs }: Configured): Promise<AuditSpec | undefined> {
  if (specs.some((spec) => spec.script === script)) return undefined;
  const isThere = await Promise.all(
    specs.map(async (spec) => spec.script === undefined || exists(spec.script)),
  );
  const [orphan, other] = specs.filter((_, at) => !isThere[at]);
  return other ? undefined : orphan;
}

export const planFits: Handler<'planFits'> = async ({ cells, fits, known, ...place }, request) => {
  const config = await configFor(dirname(place.script), place.root);
  const all = await locateFits(fits, place, request);
  const orphan = await orphanFor(place.script, config);
  const plans = [];
  for (const located of all) {
    const covering = config.specs.filter((spec) =>
      covers(spec === orphan ? { ...spec, script: place.script } : spec, located, all, place.script),
    );
    const stated = covering.find(({ model }) => model !== undefined) ?? covering[0];
    const mayClaim = stated?.model === undefined && (all.length === 1 || located.models.length > 0);
    const unclaimed = mayClaim ? await unclaimedModelFor(located, known, place, request) : undefined;
    // Of several fits that may have made a file, the last stands for all.
    const models = located.models.filter((model) => covers({ model }, located, all, place.script));
    const isOutdone = located.isOutdone ?? models.length < located.models.length;
    plans.push(
      unclaimed ?? (await planFit({ ...located, models, isOutdone }, stated, config, place, request, known)),
    );
  }
  return withObserved({ fits: all.map(({ fit }) => fit), plans }, cells, place, request);
};

export const scan: Handler<'scan'> = async (place, request) => {
  const cells = await readCells(place.script);
  const analysis = await analyzeCells(cells, place, request);
  const { fits, plans } = await planFits({ ...place, cells, fits: analysis.fits, known: [] }, request);
  return { cells, analysis: { ...analysis, fits: [...fits] }, plans: [...plans] };
};
