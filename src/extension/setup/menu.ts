import { dirname, relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { AuditChanges } from '../../config/edit';
import { CONFIG_FILE } from '../../config/file-name';
import { messageOf } from '../../core/errors';
import { positiveOutcome } from '../../present/context';
import type { FactName } from '../../protocol/basis';
import type { AuditResult } from '../../features/fairness/contract';
import type { Departure, Plan } from '../../protocol/workspace';
import { withShortPaths, withoutIcons } from '../text';
import type { Project } from '../workspace/project';
import {
  pickAdverse,
  pickColumn,
  pickColumns,
  pickFile,
  pickHeldOut,
  pickLabel,
  pickRule,
  pickSavedOutput,
  pickValue,
} from './pickers';
import { foundFiles, saveSetup } from './setup';

interface Role extends vscode.QuickPickItem {
  /** The fact or key that it settles. */
  readonly about: FactName | keyof AuditChanges;
  ask(): Promise<AuditChanges | undefined>;
}

/** An audit that has not finished by then is still running, and the menu does without what it found. */
const RESULT_WAIT_MS = 1500;

function ruleText({ threshold, top, within }: AuditChanges): string | undefined {
  if (top) return `the top ${top}${within ? ` within each ${within}` : ''}`;
  return typeof threshold === 'number' ? `a score of ${threshold} or more` : undefined;
}

/** Each role as it stands after `changes`, and how to ask for another. */
function rolesOf(plan: Plan, changes: AuditChanges, project: Project, result?: AuditResult): Role[] {
  const now = { ...plan.audit, ...changes };
  const folder = dirname(plan.config.file);
  const audit = { ...plan.audit, data: resolve(folder, now.data ?? plan.audit.data), heldOut: undefined };
  const columns = () => project.call('listColumns', { audit });
  const column = async (name?: string | false | null) => (await columns()).find((each) => each.name === name);
  const file = async (kind: 'data' | 'model') => {
    const path = await pickFile(foundFiles(project, kind), kind);
    return path && relative(folder, path).replaceAll('\\', '/');
  };
  const pathText = (path?: string | null) =>
    path ? vscode.workspace.asRelativePath(resolve(folder, path)) : 'none';
  const found = (name: FactName) => result?.basis.find(({ fact }) => fact === name);
  const role = (
    about: Role['about'],
    label: string,
    keys: readonly (keyof AuditChanges)[],
    ask: Role['ask'],
  ): Role => {
    const isGuessed =
      keys.some((key) => plan.audit.guessed?.includes(key)) ||
      found(about as FactName)?.standing === 'guessed';
    const description = isGuessed && !keys.some((key) => key in changes) ? 'guessed' : undefined;
    return { about, label: withoutIcons(label), description, ask };
  };
  const keyed = <Key extends keyof AuditChanges>(
    key: Key,
    label: string,
    pick: () => Promise<AuditChanges[Key] | undefined>,
    about: Role['about'] = key,
  ) =>
    role(about, label, [key], async () => {
      const value = await pick();
      return value === undefined
        ? undefined
        : { ...(key === 'label' && { positive: null, adverse: null }), [key]: value };
    });
  const saved = now.score ?? now.prediction;
  const threshold = now.threshold ?? result?.context.threshold;
  const isAdverse =
    now.adverse ?? (found('favourable')?.standing === 'guessed' ? result?.context.adverse : undefined);
  const outcome =
    result && !result.context.kind && !('label' in changes || 'positive' in changes)
      ? `predicting ${positiveOutcome(result.context)}`
      : undefined;
  const problemWith = (query: string) =>
    project.call('countHeldOut', { audit, query }).then(
      () => undefined,
      (error: unknown) => withShortPaths(messageOf(error)),
    );
  const following = ({ key, text }: Departure): Role => ({
    about: 'script',
    label: '$(discard) Follow the script',
    detail: withoutIcons(`Now ${text}.`),
    ask: () =>
      Promise.resolve({
        ...(key === 'label' && { positive: null, adverse: null }),
        [key]: key === 'script' ? relative(folder, plan.audit.script!).replaceAll('\\', '/') : null,
      }),
  });
  return [
    ...(plan.departures ?? []).filter(({ key }) => !(key in changes)).map(following),
    saved
      ? role('model', `${now.score ? 'Scores' : 'Decisions'}: ${saved}`, ['score', 'prediction'], async () =>
          pickSavedOutput(await columns(), now.threshold ?? undefined),
        )
      : role('model', `Model: ${now.model ? pathText(now.model) : 'a stand-in'}`, ['model'], async () => {
          const model = await file('model');
          return model === undefined ? undefined : { model, preview: null };
        }),
    keyed('protected', `Protected: ${now.protected?.join(', ') || 'none'}`, async () =>
      pickColumns(await columns(), 'Which columns are protected?', now.protected ?? []),
    ),
    keyed('groupChances', `Group chances: ${now.groupChances?.join(', ') || 'none'}`, async () =>
      pickColumns(
        (await columns()).filter(({ distinct }) => distinct > 2),
        "Which columns hold each person's probability of being in a group, as from BISG?",
        now.groupChances ?? [],
      ),
    ),
    keyed('label', `Label: ${now.label || 'none'}`, async () => pickLabel(await columns())),
    now.label &&
      keyed(
        'positive',
        `The score predicts: ${now.positive ?? result?.context.positive ?? 'what the model says'}`,
        async () => pickValue((await column(now.label))?.values ?? [], 'Which value does the score predict?'),
      ),
    keyed(
      'adverse',
      `A positive prediction: ${isAdverse === undefined ? 'not known to help or harm' : isAdverse ? 'harms the person' : 'helps the person'}`,
      () => pickAdverse(outcome),
      'favourable',
    ),
    !now.prediction &&
      role(
        'rule',
        `Rule: ${ruleText(now) ?? ('top' in changes ? undefined : found('rule')?.text) ?? "the script's or the model's own"}`,
        ['threshold', 'top'],
        async () => pickRule(await columns(), threshold, await column(now.score)),
      ),
    keyed(
      'heldOut',
      `Held-out rows: ${now.heldOut ?? 'as the script or the data tells'}`,
      () => pickHeldOut(now.heldOut ?? undefined, problemWith),
      'rows',
    ),
    !saved &&
      keyed(
        'features',
        now.medium
          ? `Column of ${now.medium}s: ${now.features?.[0] ?? 'the one that fits'}`
          : `Inputs: ${now.features?.join(', ') ?? 'as the script or the model tells'}`,
        async () => {
          if (!now.medium) {
            const names = await pickColumns(
              await columns(),
              'Which columns reach the model as they are? Choose none to follow the script.',
              now.features ?? [],
            );
            return names?.length === 0 ? null : names;
          }
          const name = await pickColumn(await columns(), `Which column holds the ${now.medium}s?`);
          return name === undefined ? undefined : [name];
        },
        'preparation',
      ),
    keyed('data', `Data: ${pathText(audit.data)}`, () => file('data')),
    keyed('reference', `Earlier data, for drift: ${pathText(now.reference)}`, () => file('data')),
    keyed('live', `Newer data, for drift: ${pathText(now.live)}`, () => file('data')),
    keyed('date', `Date, for fairness by period: ${now.date ?? 'none'}`, async () =>
      pickColumn(await columns(), 'Which column holds the date?'),
    ),
  ].filter((each): each is Role => Boolean(each));
}

/** One menu for all roles, where nothing is written until the user saves; or one question, `about` a fact or key. */
export async function changeSetup(plan: Plan, project: Project, about?: string): Promise<void> {
  const result = await project
    .call('audit', { audit: plan.audit }, { signal: AbortSignal.timeout(RESULT_WAIT_MS) })
    .catch(() => undefined);
  const key = result?.basis.find(({ fact }) => fact === 'label' && about === fact)?.question?.keys[0];
  const asked = rolesOf(plan, {}, project, result).find((role) => role.about === (key ?? about));
  if (asked) {
    const answer = await asked.ask();
    return answer && saveSetup(plan, answer, project);
  }
  for (let changes: AuditChanges = {}; ;) {
    const items = [
      { label: `$(check) Save to ${CONFIG_FILE}`, about: undefined },
      ...rolesOf(plan, changes, project, result),
    ];
    const chosen = await vscode.window.showQuickPick(items, {
      title: `Set-up of ${plan.title}`,
      ignoreFocusOut: true,
    });
    if (!chosen) return;
    if (chosen.about === undefined) return saveSetup(plan, changes, project, true);
    changes = { ...changes, ...(await chosen.ask()) };
  }
}
