import { dirname, relative } from 'node:path';
import { EMPTY_CONFIG, withAuditChanged, type AuditChanges } from '../../config/edit';
import { withPaths } from '../../config/paths';
import type { AuditSpec } from '../../config/spec';
import { InputError, refusal } from '../../core/errors';
import type { Plan, Scope } from '../../protocol/workspace';
import { OpenAudit } from '../open/audit';
import type { Handler, Request } from '../request';
import { locateData } from './project-files';
import { MAX_CONFIG_BYTES, specsIn, type Configured } from './read-config';
import { analyzeCells, readCells } from './scripts';
import { updateText } from '../../runtime/write-files';

const SHARED_KEYS = [
  'read',
  'join',
  'count',
  'weight',
  'bands',
  'tolerance',
  'seed',
  'criterion',
  'legitimate',
  'referenceGroup',
  'protected',
  'groupChances',
] as const;

/** Without these an entry would not say which audit it is. */
const NAMING_KEYS = ['data', 'score', 'prediction'] as const;

const IDENTIFYING_KEYS = ['name', 'model', 'script', ...NAMING_KEYS] as const;

/** With them, those that are not guessed again for an entry. */
const KEPT_GUESSES = [...NAMING_KEYS, 'preprocessors', 'heldOut'] as const;

const sharedSettings = (spec: AuditSpec): AuditSpec =>
  Object.fromEntries(SHARED_KEYS.map((key) => [key, spec[key]]));

/** What it takes to find the same audit again, with what it took over from another. The rest follows the script as it changes. */
function recordOf(
  { audit, config, scripted = [] }: Plan,
  changes: AuditChanges,
  confirm: boolean,
): AuditChanges {
  const { data, model, script, score, prediction, label, adverse, positive, guessed = [] } = audit;
  const open = guessed.filter((key) => !confirm && !(key in changes));
  const naming = KEPT_GUESSES.filter((key) => open.includes(key));
  const own: AuditSpec =
    config.index === undefined
      ? { script, data, model, score, prediction, label, adverse, positive, ...sharedSettings(audit) }
      : {};
  for (const key of scripted) delete own[key];
  const record: AuditSpec = { ...own, ...Object.fromEntries(guessed.map((key) => [key, audit[key]])) };
  for (const key of open) if (!naming.some((named) => named === key)) delete record[key];
  // Chances are looked for only until the protected columns are stated.
  if ('protected' in changes && audit.groupChances) record.groupChances = audit.groupChances;
  return {
    ...withPaths(record, (path) => relative(dirname(config.file), path).replaceAll('\\', '/')),
    unconfirmed: naming.length > 0 ? naming : audit.unconfirmed && null,
    ...changes,
  };
}

/** The direction is guessed from the opened audit, so there is none to confirm in one that cannot run. */
async function guessedDirection(audit: OpenAudit): Promise<boolean | undefined> {
  const direction = await audit.direction().catch(refusal);
  return !(direction instanceof InputError) && direction.standing === 'guessed'
    ? direction.adverse
    : undefined;
}

/** The plan's place in the file as it is now, which the user may have edited since the plan was made. */
function indexOf({ audit, config, departures, observation }: Plan, specs: readonly AuditSpec[]): number {
  const describes = (spec?: AuditSpec) =>
    spec !== undefined &&
    (!observation || spec.script !== undefined) &&
    (observation ? (['script', 'model', 'score', 'prediction'] as const) : IDENTIFYING_KEYS).every(
      (key) =>
        spec[key] === undefined || spec[key] === audit[key] || departures?.some((each) => each.key === key),
    );
  if (config.index === undefined) return specs.some(describes) ? specs.findIndex(describes) : specs.length;
  if (describes(specs[config.index])) return config.index;
  throw new InputError('The file has changed meanwhile. Try again.');
}

export const savePlan: Handler<'savePlan'> = async ({ plan, changes, confirm = false }, request) => {
  const { file } = plan.config;
  // The guess was about the set-up as it stood.
  const isSameOutcome = !['label', 'positive', 'score', 'prediction', 'adverse'].some(
    (key) => key in changes,
  );
  const adverse =
    confirm && isSameOutcome ? await guessedDirection(new OpenAudit(plan.audit, request)) : undefined;
  await updateText(file, MAX_CONFIG_BYTES, (text) => {
    const index = indexOf(plan, text === undefined ? [] : specsIn(file, text));
    return withAuditChanged(
      text ?? EMPTY_CONFIG,
      index,
      recordOf(plan, { ...(adverse !== undefined && { adverse }), ...changes }, confirm),
    );
  });
  return null;
};

/** The label of an entry that is about this data file, if it is. What the entry leaves out, its script says. */
async function labelOn(file: string, { data, label, script }: AuditSpec, { root }: Scope, request: Request) {
  if (script === undefined || (data !== undefined && label !== undefined))
    return data === file ? { label } : undefined;
  const place = { root, script };
  const analysis = await readCells(script)
    .then((cells) => analyzeCells(cells, place, request))
    .catch(refusal);
  for (const fit of analysis instanceof InputError ? [] : analysis.fits) {
    if ((data ?? (fit.source && (await locateData(fit.source.path, place, request)))) === file)
      return { label: label ?? fit.label ?? undefined };
  }
  return data === file ? { label } : undefined;
}

/** What a person has settled about a data file holds for every model of it. */
export async function settledAbout(
  data: string,
  label: string | undefined,
  { specs }: Configured,
  scope: Scope,
  request: Request,
): Promise<AuditSpec> {
  for (const sibling of specs) {
    const own = await labelOn(data, sibling, scope, request);
    if (!own) continue;
    const { positive, adverse } = sibling;
    const sameLabel = own.label !== false && (label === undefined || label === own.label);
    return { ...sharedSettings(sibling), ...(sameLabel && { label: own.label, positive, adverse }) };
  }
  return {};
}
