import { basename, relative } from 'node:path';
import { CONFIG_FILE } from '../../config/file-name';
import type { AuditSpec } from '../../config/spec';
import { InputError, quoteList, refusal, onePerCause } from '../../core/errors';
import { tidyText } from '../../core/table/cells';
import { NotAModel } from '../../formats/not-a-model';
import { counted } from '../../present/format';
import { isDataOnly, modelFiles } from '../../protocol/audit-files';
import type { Params, Result } from '../../protocol/methods';
import type { Plan, Scope, ScriptPlace } from '../../protocol/workspace';
import { findFiles } from '../../runtime/find-files';
import type { Handler, Request } from '../request';
import { dataEntry, modelEntry } from './catalogue';
import { configFor, readConfig, type Configured } from './read-config';
import { discover } from './discover';
import { missingData } from './obstacles';
import { completePlan, hasOutput } from './plan';
import { scan } from './plan-fits';
import { plansWorthAuditing } from './plan-observed';
import { distinctPlans, isAudit, planSpec } from './plan-spec';
import { sparingColumns } from './unneeded-columns';
import { setBy } from '../../core/settings';

const WATCH_IT = 'To audit any training code as it runs, use "evenhand run".';

function named(specs: readonly AuditSpec[], name: string): AuditSpec[] {
  const found = specs.filter((spec) => spec.name === name);
  if (found.length > 0) return found;
  throw new InputError(
    `No audit is named "${name}". The names are: ${quoteList(specs.flatMap((spec) => spec.name ?? [])) || 'none'}.`,
  );
}

/** The audits that flags adjust. Flags that name data and a model which the config does not know stand alone. */
function adjustedBy(flags: AuditSpec, specs: readonly AuditSpec[]): readonly AuditSpec[] {
  if (flags.data === undefined && !hasOutput(flags)) return specs;
  const sameOutput = (spec: AuditSpec) =>
    (['model', 'score', 'prediction'] as const).some(
      (key) => flags[key] !== undefined && flags[key] === spec[key],
    );
  const related =
    specs.find(sameOutput) ?? specs.find(({ data }) => data !== undefined && data === flags.data);
  const standsAlone = flags.data !== undefined && hasOutput(flags);
  return related ? [related] : standsAlone ? [{}] : specs.slice(0, 1);
}

/** `--score` or `--prediction` alone means the data file that has that column, if just one has. */
async function plansOfColumn(
  column: string,
  scope: Scope,
  config: Configured,
  request: Request,
): Promise<Plan[]> {
  const holders = [];
  for (const path of (await findFiles(scope.root)).data) {
    const entry = await dataEntry(path, request);
    if (!(entry instanceof InputError) && entry.columns.map(tidyText).includes(tidyText(column)))
      holders.push(path);
  }
  if (holders.length !== 1)
    throw new InputError(
      `${holders.length === 0 ? 'No data file has' : 'Several data files have'} a column "${column}". Name the file${setBy('data')}.`,
    );
  const audit = { ...scope.overrides, data: holders[0] };
  return [await completePlan({ audit, config: { file: config.file } }, scope, request)];
}

/** `--model` alone chooses among the models that are found, each of which comes with its data. */
async function plansOfModel(scope: Scope, request: Request): Promise<Plan[]> {
  const { model, ...overrides } = scope.overrides ?? {};
  const found = model === undefined ? [] : (await discover({ ...scope, overrides }, request)).plans;
  const chosen = found.filter(({ audit }) => audit.model === model);
  if (chosen.length > 0) return chosen;
  // Only a script can feed a model whose inputs it makes. Binding refuses one that reads others.
  const [script, rival] = new Set(found.flatMap(({ audit }) => audit.script ?? []));
  if (script === undefined || rival) throw new InputError(`No data file is named${setBy('data')}.`);
  return plansOfScript({ ...scope, script }, request);
}

async function plansOfScript(place: ScriptPlace, request: Request): Promise<Plan[]> {
  const { model } = place.overrides ?? {};
  const { analysis, plans } = await scan(place, request);
  const savers = plans.filter((_, at) =>
    analysis.fits[at].savedTo.some((path) => model?.endsWith(path.replace(/^.*[\\/]/, ''))),
  );
  const chosen = distinctPlans(
    model === undefined
      ? plansWorthAuditing({ fits: analysis.fits, plans })
      : savers.length > 0
        ? savers.reverse()
        : plans.slice(-1),
  );
  if (chosen.length > 0) return chosen;
  const cause =
    analysis.fits.length === 0
      ? `No call that trains a model was found. ${WATCH_IT}`
      : `${missingData(analysis.fits)} ${WATCH_IT}`;
  throw new InputError(`${place.script}: ${cause}`);
}

type Planned = Result<'planCommand'>;

const planned = (plans: Plan[]): Planned => ({
  plans,
  skipped: [],
  unsaved: plans.filter(({ unsaved }) => unsaved),
  notes: [],
});

/** An entry that cannot be planned spoils none of the others. */
async function addEntries(
  into: Planned,
  specs: readonly AuditSpec[],
  config: Configured,
  scope: Scope,
  request: Request,
) {
  for (const spec of specs) {
    const plans = await planSpec(spec, config, scope, request).catch(refusal);
    if (plans instanceof InputError) {
      into.skipped.push({
        title: spec.name ?? basename(spec.script ?? spec.model ?? spec.data ?? config.file),
        reason: plans.message,
      });
      continue;
    }
    into.plans.push(...plans);
    // An entry that has only previews names a model that is not there, whether or not the script is seen to save it.
    const hasModel = spec.preview === true || plans.some(({ audit }) => !audit.preview);
    into.unsaved.push(
      ...(hasModel || plans.some(({ unsaved }) => unsaved)
        ? plans.filter(({ unsaved }) => unsaved)
        : plans.slice(0, 1)),
    );
  }
}

/** The audits of the configs in other folders, and a note on the models that no config names. */
async function addOtherConfigs(into: Planned, own: string, scope: Scope, request: Request) {
  const { configs, models } = await findFiles(scope.root);
  for (const file of configs.filter((other) => other !== own)) {
    const specs = await readConfig(file).catch(refusal);
    if (specs instanceof InputError)
      into.skipped.push({ title: relative(scope.root, file), reason: specs.message });
    else
      await addEntries(
        into,
        specs.filter((spec) => !isDataOnly(spec)),
        { file, specs },
        scope,
        request,
      );
  }
  const unnamed = [];
  for (const path of models.filter(
    (model) => !into.plans.some(({ audit }) => modelFiles(audit).includes(model)),
  ))
    if (!((await modelEntry(path, scope, request)) instanceof NotAModel))
      unnamed.push(relative(scope.root, path));
  if (unnamed.length > 0)
    into.notes.push(
      `${CONFIG_FILE} does not name ${quoteList(unnamed)}, so ${unnamed.length > 1 ? 'they are' : 'it is'} not audited.`,
    );
}

async function plansFound(scope: Scope, request: Request, needsOnlyData = false): Promise<Planned> {
  const { unsaved, files, unread, obstacles, ...found } = await discover(
    { ...scope, openedData: needsOnlyData ? [] : undefined },
    request,
  );
  const plans = found.plans.filter(({ audit }) => needsOnlyData || !isDataOnly(audit));
  const problems = files.flatMap(({ path, kind, problem }) =>
    problem === undefined ? [] : { kind, title: relative(scope.root, path), reason: problem },
  );
  if (plans.length === 0)
    throw new InputError(
      [
        `${scope.root}: Nothing to audit was found. Name the data${setBy('data')}, and a model${setBy('model')} or a column of saved outputs${setBy('score', 'prediction')}. ${WATCH_IT}`,
        ...onePerCause([...obstacles, ...problems.map(({ reason }) => reason)]),
      ].join('\n'),
    );
  const unopened = files.filter(
    ({ kind, path, problem }) =>
      kind === 'model' && !problem && !plans.some(({ audit }) => audit.model === path),
  );
  const tooLarge = await Promise.all(
    unopened.map(async ({ path }) => ((await modelEntry(path, scope, request)) ? [] : path)),
  );
  return {
    plans: [...plans],
    // The file's own problem is among those that are skipped.
    unsaved: unsaved.filter(
      ({ audit }) => !files.some(({ path, problem }) => problem && path === audit.unread?.model),
    ),
    skipped: [
      ...problems
        .filter(({ kind }) => kind === 'model' || kind === 'config')
        .map(({ title, reason }) => ({ title, reason })),
      ...tooLarge.flat().map((path) => ({
        title: relative(scope.root, path),
        reason: `It is too large to pair with its data unasked. Name both${setBy('model', 'data')}, or list them in ${CONFIG_FILE}.`,
      })),
    ],
    notes:
      unread > 0
        ? [
            `${counted(unread, 'file')} in so large a folder were not looked into. Name any in ${CONFIG_FILE}.`,
          ]
        : [],
  };
}

const plansAsked: Handler<'planCommand'> = async (
  { script, name, everything, needsOnlyData, ...scope },
  request,
) => {
  if (script !== undefined) return planned(await plansOfScript({ ...scope, script }, request));
  const flags = scope.overrides ?? {};
  const config = await configFor(scope.root, scope.root);
  // An entry that only asks about its data must not stand in front of the models.
  const isWanted = (spec: AuditSpec) =>
    isAudit(spec) && (needsOnlyData || hasOutput(flags) || flags.data !== undefined || !isDataOnly(spec));
  const chosen =
    name === undefined ? adjustedBy(flags, config.specs.filter(isWanted)) : named(config.specs, name);
  const specs = chosen.length === 0 && flags.data !== undefined ? [{}] : chosen;
  if (specs.length > 0) {
    const result = planned([]);
    await addEntries(result, specs, config, scope, request);
    if (everything && name === undefined && flags.data === undefined && !hasOutput(flags))
      await addOtherConfigs(result, config.file, scope, request);
    if (result.plans.length === 0)
      throw new InputError(result.skipped.map(({ reason }) => reason).join('\n'));
    return result;
  }
  const column = flags.score ?? flags.prediction;
  if (column !== undefined) return planned(await plansOfColumn(column, scope, config, request));
  return hasOutput(flags)
    ? planned(await plansOfModel(scope, request))
    : plansFound(scope, request, needsOnlyData);
};

/** Previews and the audits of a run have names without being in a config. */
async function foundByName({ name, ...params }: Params<'planCommand'>, request: Request) {
  if (name === undefined || !/ in .+\.(py|ipynb)$/i.test(name)) return undefined;
  const [found, script] = [await findFiles(params.root), name.slice(name.lastIndexOf(' in ') + 4)];
  const ofPreview = name.startsWith('Preview')
    ? found.scripts.find((path) => basename(path) === script)
    : undefined;
  const all = await plansAsked({ ...params, script: params.script ?? ofPreview }, request).catch(refusal);
  const plans = all instanceof InputError ? [] : all.plans.filter(({ title }) => title === name);
  return plans.length > 0 ? planned(plans) : undefined;
}

/** A run that is out of date is still shown, and settles nothing. */
export const planCommand: Handler<'planCommand'> = async ({ needsOnlyRoles, ...params }, request) => {
  const asked = (await foundByName(params, request)) ?? (await plansAsked(params, request));
  const stale = asked.plans.flatMap(({ title, observation }) =>
    observation?.changed === undefined
      ? []
      : {
          title,
          reason: `${observation.changed} has changed since the run. Watch it again with "evenhand run".`,
        },
  );
  const plans = needsOnlyRoles
    ? await Promise.all(asked.plans.map((plan) => sparingColumns(plan, request)))
    : asked.plans;
  return { ...asked, plans, skipped: [...asked.skipped, ...stale] };
};
