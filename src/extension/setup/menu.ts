import { dirname, relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { AuditChanges } from '../../config/edit';
import { CONFIG_FILE } from '../../config/file-name';
import type { Plan } from '../../protocol/workspace';
import { withoutIcons } from '../text';
import type { Project } from '../workspace/project';
import {
  pickAdverse,
  pickColumn,
  pickColumns,
  pickDataFile,
  pickLabel,
  pickSavedOutput,
  pickThreshold,
  pickValue,
} from './pickers';
import { dataFilesOf, saveSetup } from './setup';

/** Each role as it stands after `changes`, and how to ask for another. */
function rolesOf(plan: Plan, changes: AuditChanges, project: Project) {
  const now = { ...plan.audit, ...changes };
  const folder = dirname(plan.config.file);
  const data = resolve(folder, now.data ?? plan.audit.data);
  const columns = () => project.call('listColumns', { audit: { ...plan.audit, data } });
  const labelValues = async () => (await columns()).find(({ name }) => name === now.label)?.values ?? [];
  const file = async () => {
    const path = await pickDataFile(dataFilesOf(project));
    return path && relative(folder, path).replaceAll('\\', '/');
  };
  const pathText = (path?: string | null) =>
    path ? vscode.workspace.asRelativePath(resolve(folder, path)) : 'none';
  const role = <Key extends keyof AuditChanges>(
    key: Key,
    name: string,
    shown: string,
    pick: () => Promise<AuditChanges[Key] | undefined>,
  ) => ({
    key,
    label: withoutIcons(`${name}: ${shown}`),
    description: plan.guessed.includes(key) && !(key in changes) ? 'guessed' : undefined,
    async ask(): Promise<AuditChanges | undefined> {
      const value = await pick();
      return value === undefined ? undefined : { ...(key === 'label' && { positive: null }), [key]: value };
    },
  });
  const saved = now.score ?? now.prediction;
  const output = {
    key: 'score' as const,
    label: withoutIcons(`${now.score ? 'Scores' : 'Decisions'}: ${saved}`),
    description:
      plan.guessed.some((key) => key === 'score' || key === 'prediction') && !('score' in changes)
        ? 'guessed'
        : undefined,
    ask: async () => pickSavedOutput(await columns(), now.threshold ?? undefined),
  };
  const applies: Partial<Record<keyof AuditChanges, unknown>> = {
    score: saved,
    positive: now.label,
    threshold: !now.prediction,
    features: now.medium,
  };
  return [
    output,
    role('protected', 'Protected', now.protected?.join(', ') || 'none', async () =>
      pickColumns(await columns(), 'Which columns are protected?', now.protected ?? []),
    ),
    role('label', 'Label', now.label ?? 'none', async () => pickLabel(await columns())),
    role(
      'positive',
      'The score predicts',
      String(now.positive ?? (saved ? 'the value that goes with high scores' : 'what the model says')),
      async () => pickValue(await labelValues(), 'Which value does the score predict?'),
    ),
    role(
      'adverse',
      'A positive prediction',
      now.adverse ? 'harms the person' : 'helps the person',
      pickAdverse,
    ),
    role('threshold', 'Threshold', String(now.threshold ?? "the model's own"), () =>
      pickThreshold(now.threshold ?? undefined),
    ),
    role('features', `Column of ${now.medium}s`, now.features?.[0] ?? 'the one that fits', async () => {
      const name = await pickColumn(await columns(), `Which column holds the ${now.medium}s?`);
      return name === undefined ? undefined : [name];
    }),
    role('data', 'Data', pathText(data), file),
    role('reference', 'Reference data, for drift', pathText(now.reference), file),
    role('date', 'Date, for fairness by period', now.date ?? 'none', async () =>
      pickColumn(await columns(), 'Which column holds the date?'),
    ),
  ].filter(({ key }) => !(key in applies) || applies[key]);
}

/** One menu for all roles, where nothing is written until the user saves; or, given `only`, one question. */
export async function changeSetup(plan: Plan, project: Project, only?: string): Promise<void> {
  const asked = rolesOf(plan, {}, project).find(({ key }) => key === only);
  if (asked) {
    const answer = await asked.ask();
    return answer && saveSetup(plan, answer, project);
  }
  for (let changes: AuditChanges = {}; ;) {
    const items = [
      { label: `$(check) Save to ${CONFIG_FILE}`, ask: undefined },
      ...rolesOf(plan, changes, project),
    ];
    const chosen = await vscode.window.showQuickPick(items, {
      title: `Set-up of ${plan.title}`,
      ignoreFocusOut: true,
    });
    if (!chosen) return;
    if (!chosen.ask) return saveSetup(plan, changes, project);
    changes = { ...changes, ...(await chosen.ask()) };
  }
}
