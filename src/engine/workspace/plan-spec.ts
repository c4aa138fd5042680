import type { AuditSpec } from '../../config/spec';
import { InputError } from '../../core/errors';
import type { Recipe, Step } from '../../core/prepare/recipe';
import { soundsLikeOutcome } from '../../core/roles/guess';
import { protectedKindOfName } from '../../core/roles/protected';
import { isDataOnly, isObserved } from '../../protocol/audit-files';
import type { Plan, Scope } from '../../protocol/workspace';
import type { Request } from '../request';
import type { Configured } from './read-config';
import { locateFits } from './locate-fits';
import { completePlan, hasOutput, overridden } from './plan';
import { plansWorthAuditing, withObserved } from './plan-observed';
import { covers, planFit } from './plan-fits';
import { analyzeCells, readCells } from './scripts';
import { setBy } from '../../core/settings';

/** Most commands take the first audit, so a spare model file must not come before the one that a script saves. */
const rankOf = ({ audit, config, unsaved }: Plan) =>
  isDataOnly(audit)
    ? 5
    : audit.preview
      ? 3 + Number(unsaved === undefined)
      : config.index !== undefined
        ? 0
        : audit.training || isObserved(audit)
          ? 1
          : 2;

/** Of previews, the first is the one that most resembles a real model. */
function doubtsOn({ audit: { preview, training, label = '' } }: Plan): number {
  if (!preview) return 0;
  const { unknown, learner, recipe } = training ?? {};
  const doubts = [unknown, !learner?.name, !recipe?.steps.some(isSplit), learnsTestPart(recipe)];
  // A model of what sounds like no outcome may only fill a column's gaps, which outweighs the rest.
  const aside = protectedKindOfName(label) ? 2 : Number(!soundsLikeOutcome(label));
  return doubts.filter(Boolean).length + aside * (doubts.length + 1);
}

/** As a cross-validation in the evaluating code may. */
const learnsTestPart = (recipe?: Recipe) => {
  const step = recipe?.steps[recipe.rows];
  return step?.op === 'split' && step.part === 'test';
};

const isSplit = ({ op }: Step) => op === 'split' || op === 'fold' || op === 'subset';

/** In order of `rankOf`, and no audit twice. */
export function distinctPlans(plans: readonly (Plan | null)[]): Plan[] {
  const kept = new Map<string, Plan>();
  for (const plan of plans
    .filter((plan) => plan !== null)
    .sort((a, b) => rankOf(a) - rankOf(b) || doubtsOn(a) - doubtsOn(b))) {
    const key = plan.audit.preview ? JSON.stringify([plan.audit, plan.unsaved]) : plan.id;
    if (!kept.has(key)) kept.set(key, plan);
  }
  return [...kept.values()];
}

/** An entry without data may just describe an image or text model. */
export const isAudit = ({ data, script, image, classes }: AuditSpec): boolean =>
  (data ?? script) !== undefined || !(image ?? classes);

/** The plans for an audit that a person wrote: one, or one for each fit where it names only a script. */
export async function planSpec(
  stated: AuditSpec,
  config: Configured,
  scope: Scope,
  request: Request,
): Promise<Plan[]> {
  const spec = overridden(stated, scope.overrides);
  if (spec.script !== undefined) {
    const place = { ...scope, script: spec.script };
    const cells = await readCells(spec.script);
    const all = await locateFits((await analyzeCells(cells, place, request)).fits, place, request);
    const covered = all.filter((fit) => covers(spec, fit, all, place.script));
    const read = { fits: covered.map(({ fit }) => fit), plans: [] as (Plan | null)[] };
    for (const located of covered) read.plans.push(await planFit(located, stated, config, place, request));
    const plans = hasOutput(spec)
      ? read.plans
      : plansWorthAuditing(await withObserved(read, cells, place, request));
    // Beside a saved model, the fits that are only tried out are of no interest.
    const hasModel = plans.some((plan) => plan && !plan.audit.preview);
    if (plans.some(Boolean))
      return distinctPlans(plans).filter(({ audit, unsaved }) => !hasModel || !audit.preview || unsaved);
  }
  const { data } = spec;
  if (data === undefined) {
    throw new InputError(
      spec.script
        ? `${spec.script}: No training call with a data file was found. Name the data${setBy('data')}.`
        : `No data file is named${setBy('data')}.`,
    );
  }
  const index = config.specs.includes(stated) ? config.specs.indexOf(stated) : undefined;
  return [
    await completePlan(
      { audit: { ...spec, data }, config: { file: config.file, index }, isFromFlags: index === undefined },
      scope,
      request,
    ),
  ];
}
