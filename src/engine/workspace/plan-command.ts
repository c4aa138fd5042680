import type { AuditSpec } from '../../config/spec';
import { InputError, quoteList } from '../../core/errors';
import { tidyText } from '../../core/table/cells';
import type { Plan, Scope } from '../../protocol/workspace';
import { findFiles } from '../../runtime/find-files';
import type { Handler, Request } from '../request';
import { dataEntry } from './catalogue';
import { configFor, type Configured } from './config-file';
import { discover } from './discover';
import { completePlan, hasOutput } from './plan';
import { scan } from './plan-fits';
import { distinctPlans, isAudit, planSpec } from './plan-spec';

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
      `${holders.length === 0 ? 'No data file has' : 'Several data files have'} a column "${column}". Name the file (--data).`,
    );
  const audit = { ...scope.overrides, data: holders[0] };
  return [await completePlan({ audit, config: { file: config.file }, isStated: false }, scope, request)];
}

/** `--model` alone chooses among the models that are found, each of which comes with its data. */
async function plansOfModel(scope: Scope, request: Request): Promise<Plan[]> {
  const { model, ...overrides } = scope.overrides ?? {};
  const found = model === undefined ? [] : (await discover({ ...scope, overrides }, request)).plans;
  const chosen = found.filter(({ audit }) => audit.model === model);
  if (chosen.length > 0) return chosen;
  // Only a script can feed a model whose inputs it makes. Binding refuses one that reads others.
  const [script, rival] = new Set(found.flatMap(({ audit }) => audit.script ?? []));
  if (script === undefined || rival) throw new InputError('No data file is named (--data).');
  return planCommand({ ...scope, script }, request);
}

export const planCommand: Handler<'planCommand'> = async ({ script, name, ...scope }, request) => {
  const flags = scope.overrides ?? {};
  if (script !== undefined) {
    const { analysis, plans } = await scan({ ...scope, script }, request);
    const savers = plans.filter((_, at) =>
      analysis.fits[at].savedTo.some((path) => flags.model?.endsWith(path.replace(/^.*[\\/]/, ''))),
    );
    const chosen = distinctPlans(
      flags.model === undefined ? plans : savers.length > 0 ? savers.reverse() : plans.slice(-1),
    );
    if (chosen.length > 0) return chosen;
    const cause =
      analysis.fits.length === 0
        ? 'No call that trains a model was found.'
        : 'Its data file was not found. Name it (--data).';
    throw new InputError(`${script}: ${cause}`);
  }
  const config = await configFor(scope.root, scope.root);
  const specs =
    name === undefined ? adjustedBy(flags, config.specs.filter(isAudit)) : named(config.specs, name);
  const plans: Plan[] = [];
  for (const spec of specs.length === 0 && flags.data !== undefined ? [{}] : specs)
    plans.push(...(await planSpec(spec, config, scope, request)));
  if (plans.length > 0) return plans;
  const column = flags.score ?? flags.prediction;
  if (column !== undefined) return plansOfColumn(column, scope, config, request);
  if (hasOutput(flags)) return plansOfModel(scope, request);

  const found = await discover(scope, request);
  if (found.plans.length > 0) return [...found.plans];
  const problems = found.files.flatMap(({ problem }) => problem ?? []);
  throw new InputError(
    [
      `${scope.root}: Nothing to audit was found. Name the data (--data), and a model (--model) or a column of saved outputs (--score, --prediction).`,
      ...problems,
    ].join('\n'),
  );
};
