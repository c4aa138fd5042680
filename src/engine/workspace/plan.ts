import { basename } from 'node:path';
import type { AuditSpec } from '../../config/spec';
import { InputError, refusal } from '../../core/errors';
import { matchInputs } from '../../core/model/bind/match';
import { columnsHolding } from '../../core/model/bind/medium';
import { guessLabel, protectedLooking, soundsLikeLabel } from '../../core/roles/guess';
import { isIdentifier } from '../../core/roles/identifiers';
import { protectedKind } from '../../core/roles/protected';
import { tidyText } from '../../core/table/cells';
import { columnNames, type Table } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import { functionOf, isDataOnly, isObserved, filesRunByPython } from '../../protocol/audit-files';
import type { Plan, Scope } from '../../protocol/workspace';
import { OpenAudit } from '../open/audit';
import type { Request } from '../request';
import { modelEntry, pythonFor } from './catalogue';
import { peekColumns } from './columns';
import { needsLargeFile } from './large-files';
import { networkSpec } from './networks';
import { planGroups } from './plan-groups';
import { ageScalings, cutoffBeside, usersOf } from './surroundings';
import { modelFile } from '../open/model-file';
import { reasonAssumed } from '../../script/certainty';

export interface Draft extends Pick<Plan, 'scripted' | 'departures'> {
  readonly audit: Omit<Audit, 'label'> & Pick<AuditSpec, 'label'>;
  readonly config: Plan['config'];
  /** Keys that were guessed on the way here. */
  readonly guessed?: Audit['guessed'];
  /** The files and columns come from flags alone. */
  readonly isFromFlags?: boolean;
  readonly fitIndex?: number;
  readonly unsaved?: string;
}

const OUTPUT_KEYS = ['model', 'score', 'prediction', 'preview'] as const;

/** Eight by eight, the smallest images in common use. */
const FEWEST_PIXELS = 64;

const holdsPixels = (table: Table) =>
  table.columns.length >= FEWEST_PIXELS && columnsHolding('image', table).length === 0;

export const hasOutput = (spec: AuditSpec): boolean => OUTPUT_KEYS.some((key) => spec[key]);

/** Settings that belong to one model or one file do not outlive a flag that names another. */
export function overridden<Spec extends AuditSpec>(spec: Spec, overrides: AuditSpec = {}): Spec {
  const stale: (keyof AuditSpec)[] = [];
  if (hasOutput(overrides) && OUTPUT_KEYS.some((key) => overrides[key] !== spec[key])) {
    stale.push(...OUTPUT_KEYS, 'name', 'script', 'preprocessors', 'features', 'anyScale', 'image', 'classes');
  }
  if (overrides.data !== undefined && overrides.data !== spec.data) stale.push('read');
  if (overrides.data !== undefined && spec.data !== undefined && overrides.data !== spec.data)
    stale.push('heldOut');
  if (overrides.label !== undefined && overrides.label !== spec.label) stale.push('positive');
  if (overrides.label && spec.label && overrides.label !== spec.label) stale.push('adverse');
  if (overrides.threshold !== undefined) stale.push('top', 'within');
  if (overrides.top !== undefined) stale.push('threshold');
  if (spec.unconfirmed?.some((key) => overrides[key] !== undefined)) stale.push('unconfirmed');
  const kept = Object.fromEntries(
    Object.entries(spec).filter(([key]) => !stale.includes(key as keyof AuditSpec)),
  ) as Spec;
  const merged = (key: 'read' | 'tolerance' | 'bands') =>
    overrides[key] && { [key]: { ...kept[key], ...overrides[key] } };
  return { ...kept, ...overrides, ...merged('read'), ...merged('tolerance'), ...merged('bands') };
}

/** The column whose values are all among a network's classes or, failing that, the one named like a label. */
function labelOfSeveral({ columns }: Table, classes?: readonly string[]): string | undefined {
  const known = new Set(classes?.map(tidyText));
  const fitting = columns.filter((column) =>
    tidyLevels(column, known.size)?.labels.every((name) => known.has(tidyText(name))),
  );
  const named = columns.filter(({ name }) => soundsLikeLabel(name));
  return [fitting, named].find(({ length }) => length === 1)?.[0].name;
}

async function guessedLabel(
  audit: Audit,
  table: Table,
  isFromFlags: boolean,
  scope: Scope,
  request: Request,
) {
  // Whoever names a column of saved outputs would name its label too.
  if (isFromFlags && audit.model === undefined) return undefined;
  // A model that flags name is about to be opened, and need not be read twice.
  const model =
    audit.model === undefined || functionOf(audit.model)
      ? undefined
      : (isFromFlags || audit.preprocessors) && !audit.medium
        ? await modelFile(new OpenAudit(audit, request)).catch(refusal)
        : await modelEntry(audit.model, scope, request);
  if (model && !(model instanceof InputError)) {
    const classes = audit.classes ?? model.classes;
    const ofSeveral =
      (audit.medium ?? model.task === 'multiclass') && classes?.length !== 2
        ? labelOfSeveral(table, classes)
        : undefined;
    const { columns: inputs, share } = matchInputs(model, columnNames(table));
    const [spare, another] = table.columns.filter(({ name }) => !inputs.includes(name));
    const isOnlyAmount = share === 1 && !another && spare?.kind === 'numeric' && !isIdentifier(spare);
    if (model.task === 'regression' && isOnlyAmount && !isFromFlags && !protectedKind(spare))
      return spare.name;
    const label = guessLabel(table, inputs, classes);
    const needsName = isFromFlags || (model.task !== undefined && model.task !== 'binary');
    return ofSeveral ?? (label !== undefined && (!needsName || soundsLikeLabel(label)) ? label : undefined);
  }
  const certain = audit.training?.features?.filter((name) => !reasonAssumed(audit.training!, name)) ?? [];
  const label = guessLabel(table, [...certain, audit.prediction ?? '']);
  return label !== undefined && soundsLikeLabel(label) ? label : undefined;
}

/** What the scripts around a model do with it, and the cut-off that is saved beside it. */
async function aroundModel({ model, script, rules = [], data }: Audit, scope: Scope, request: Request) {
  const users = await usersOf(model!, script, scope, request);
  const all = [...rules, ...users.flatMap(({ script, rule }) => (rule ? { script, rule } : []))];
  return {
    rules: all.length > 0 ? all : undefined,
    trainedBy: users.find(({ trains }) => trains && (trains.data ?? data) === data)?.script,
    savedCutoff: await cutoffBeside(model!, users),
  };
}

function titleOf({ name, model, score, prediction, script, data, preview, training }: Audit): string {
  if (name !== undefined) return name;
  if (model !== undefined) return `${basename(model)} on ${basename(data)}`;
  const saved = score ?? prediction;
  if (saved === undefined && script === undefined && !preview) return basename(data);
  if (saved !== undefined) return `${saved} in ${basename(data)}`;
  return `Preview of ${training?.learner?.name ? `${training.learner.name} in ` : ''}${basename(script ?? data)}`;
}

/** Fills in what a draft leaves open with guesses, and says which they are. */
export async function completePlan(draft: Draft, scope: Scope, request: Request): Promise<Plan> {
  const { label, model, script, training, unconfirmed = [] } = draft.audit;
  const guessed = [...new Set([...(draft.guessed ?? []), ...unconfirmed])];
  const audit = {
    ...draft.audit,
    label: label === false ? undefined : (label ?? training?.label ?? undefined),
    python: (model ?? script) && pythonFor(filesRunByPython(draft.audit), scope),
    guessed,
  };
  // An unreadable file still gets its plan, and running that says what is wrong.
  const table = await peekColumns(audit, request).catch((error: unknown): Table => {
    if (error instanceof InputError) return { rowCount: 0, columns: [] };
    throw error;
  });
  const network = audit.model === undefined ? undefined : await networkSpec(audit.model, scope);
  if (network && !(network.medium === 'image' && holdsPixels(table))) {
    const { medium, sideFiles, image, classes } = network;
    Object.assign(audit, {
      medium,
      sideFiles,
      image: audit.image ?? image,
      classes: audit.classes ?? classes,
    });
  }
  if (audit.label === undefined && label !== false && (hasOutput(audit) || isDataOnly(audit))) {
    audit.label = await guessedLabel(audit, table, draft.isFromFlags ?? false, scope, request);
    if (audit.label !== undefined) guessed.push('label');
  }
  if (table.rowCount > 0) {
    const groups = planGroups(audit, table);
    guessed.push(...groups.guessed);
    Object.assign(audit, groups, { guessed });
  }
  if (model !== undefined && !audit.medium && !isObserved(audit))
    Object.assign(audit, await aroundModel(audit, scope, request));
  audit.scaledAges = await ageScalings(table, audit.data, scope);

  // The files that a run read are only watched for changes.
  const opened = isObserved(audit) ? { ...audit, sideFiles: [] } : audit;
  const subject = audit.model ?? audit.score ?? audit.prediction ?? [audit.script, draft.fitIndex];
  return {
    id: JSON.stringify([subject, audit.data, audit.name]),
    title: titleOf(audit),
    audit,
    config: draft.config,
    unsaved: draft.unsaved,
    scripted: draft.scripted,
    departures: draft.departures,
    suspected: protectedLooking(table).filter((name) => name !== audit.label),
    large: audit.medium !== undefined || (await needsLargeFile(opened)),
  };
}
