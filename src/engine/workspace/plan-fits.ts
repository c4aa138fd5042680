import { basename, dirname, join } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import { InputError } from '../../core/errors';
import { matchInputs } from '../../core/model/bind/match';
import type { Training } from '../../protocol/audit';
import type { Plan, ScriptPlace } from '../../protocol/workspace';
import { exists } from '../../runtime/files';
import type { Handler, Request } from '../request';
import { dataEntry, modelEntry } from './catalogue';
import { configFor, settledAbout, type Configured } from './config-file';
import { locateFits, type LocatedFit } from './locate-fits';
import { completePlan, hasOutput, overridden } from './plan';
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

/** A script that trains on all of `train.csv` is best judged on the `test.csv` beside it, if that has labels. */
async function testFileFor({ data, recipe }: Training, request: Request): Promise<string | undefined> {
  const test = join(dirname(data), basename(data).replace('train', 'test'));
  if (test === data || recipe?.steps.some(({ op }) => op === 'split') || !(await exists(test)))
    return undefined;
  const [own, other] = await Promise.all([data, test].map((path) => dataEntry(path, request)));
  if (own instanceof InputError || other instanceof InputError) return undefined;
  return own.columns.every((name) => other.columns.includes(name)) ? test : undefined;
}

/** Null when neither the script nor `stated` says which data the fit learns from. */
export async function planFit(
  located: LocatedFit,
  stated: AuditSpec | undefined,
  config: Configured,
  place: ScriptPlace,
  request: Request,
) {
  const { training, models, index: fitIndex } = located;
  const inherited =
    stated ?? (training ? settledAbout(training.data, training.label ?? undefined, config) : {});
  const spec = overridden(inherited, place.overrides);
  const model = hasOutput(spec) ? spec.model : models[0];
  const testFile =
    spec.data === undefined && model && training ? await testFileFor(training, request) : undefined;
  const data = spec.data ?? testFile ?? training?.data;
  if (data === undefined) return null;
  const preview = spec.preview ?? (!hasOutput({ ...spec, model }) || undefined);
  const index = stated && config.specs.includes(stated) ? config.specs.indexOf(stated) : undefined;
  return completePlan(
    {
      audit: { ...spec, script: place.script, data, model, preview, training },
      config: { file: config.file, index },
      guessed: testFile ? ['data'] : [],
      isStated: stated !== undefined,
      fitIndex,
    },
    place,
    request,
  );
}

/** A model that no script is seen to save may still be this fit's, if it reads the same columns. */
async function unclaimedModelFor(
  { training, models }: LocatedFit,
  known: readonly Plan[],
  place: ScriptPlace,
  request: Request,
) {
  for (const plan of known) {
    const { model, data, training: claimed } = plan.audit;
    if (model === undefined || claimed) continue;
    if (models.includes(model) && !training) return plan;
    const isNear = training ? training.data === data : dirname(model) === dirname(place.script);
    if (!isNear || models.length > 0) continue;
    if (!training?.features) return plan;
    const entry = await modelEntry(model, place, request);
    const match = entry && !(entry instanceof InputError) && matchInputs(entry, training.features);
    if (match && match.share === 1 && match.columns.length === training.features.length) return plan;
  }
  return undefined;
}

export const planFits: Handler<'planFits'> = async ({ fits, known, ...place }, request) => {
  const config = await configFor(dirname(place.script), place.root);
  const all = await locateFits(fits, place, request);
  const plans = [];
  for (const located of all) {
    const covering = config.specs.filter((spec) => covers(spec, located, all, place.script));
    const stated = covering.find(({ model }) => model !== undefined) ?? covering[0];
    const mayClaim = stated?.model === undefined && (all.length === 1 || located.models.length > 0);
    const unclaimed = mayClaim ? await unclaimedModelFor(located, known, place, request) : undefined;
    // Of several fits that may have made a file, the last stands for all.
    const models = located.models.filter((model) => covers({ model }, located, all, place.script));
    plans.push(unclaimed ?? (await planFit({ ...located, models }, stated, config, place, request)));
  }
  return plans;
};

export const scan: Handler<'scan'> = async (place, request) => {
  const cells = await readCells(place.script);
  const analysis = await analyzeCells(cells, place, request);
  return { cells, analysis, plans: await planFits({ ...place, fits: analysis.fits, known: [] }, request) };
};
