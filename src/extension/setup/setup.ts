import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import type { AuditChanges } from '../../config/edit';
import { CONFIG_FILE } from '../../config/file-name';
import type { Plan } from '../../protocol/workspace';
import type { OpenScript } from '../hints/open-script';
import { withoutIcons } from '../text';
import type { Project } from '../workspace/project';
import { pickAdverse, pickColumns, pickDataFile, pickLabel, pickThreshold, pickValue } from './pickers';

export async function saveSetup(plan: Plan, changes: AuditChanges, project: Project): Promise<void> {
  // The file is edited on disk, so what the user has typed into it must be there first.
  await vscode.workspace.textDocuments
    .find(({ uri, isDirty }) => isDirty && uri.fsPath === plan.config.file)
    ?.save();
  await project.call('savePlan', { plan, changes });
  await project.refresh();
}

const dataFilesOf = ({ found }: Project) =>
  found?.files.filter(({ kind }) => kind === 'data').map(({ path }) => path) ?? [];

/** One menu that shows each role as it stands. Nothing is written until the user saves. */
export async function changeSetup(plan: Plan, project: Project): Promise<void> {
  let changes: AuditChanges = {};
  let { data } = plan.audit;
  for (;;) {
    const now = { ...plan.audit, ...changes };
    const columns = () => project.call('listColumns', { audit: { ...plan.audit, data } });
    const entry = <Key extends keyof AuditChanges>(
      key: Key,
      name: string,
      shown: string,
      pick: () => Promise<AuditChanges[Key] | undefined>,
    ) => ({
      label: withoutIcons(`${name}: ${shown}`),
      description: plan.guessed.includes(key) && !(key in changes) ? 'guessed' : undefined,
      async change() {
        const value = await pick();
        if (value !== undefined)
          changes = { ...changes, ...(key === 'label' && { positive: null }), [key]: value };
      },
    });
    const labelValues = async () => (await columns()).find(({ name }) => name === now.label)?.values ?? [];
    const items = [
      { label: `$(check) Save to ${CONFIG_FILE}`, change: undefined },
      entry('protected', 'Protected', now.protected?.join(', ') || 'none', async () =>
        pickColumns(await columns(), 'Which columns are protected?', now.protected ?? []),
      ),
      entry('label', 'Label', now.label ?? 'none', async () => pickLabel(await columns())),
      ...(now.label
        ? [
            entry('positive', 'The score predicts', String(now.positive ?? 'what the model says'), async () =>
              pickValue(await labelValues(), 'Which value does the score predict?'),
            ),
          ]
        : []),
      entry(
        'adverse',
        'A positive prediction',
        now.adverse ? 'harms the person' : 'helps the person',
        pickAdverse,
      ),
      entry('threshold', 'Threshold', String(now.threshold ?? "the model's own"), () =>
        pickThreshold(now.threshold ?? undefined),
      ),
      entry('data', 'Data', vscode.workspace.asRelativePath(data), async () => {
        data = (await pickDataFile(dataFilesOf(project))) ?? data;
        return relative(dirname(plan.config.file), data).replaceAll('\\', '/');
      }),
    ];
    const chosen = await vscode.window.showQuickPick(items, {
      title: `Set-up of ${plan.title}`,
      ignoreFocusOut: true,
    });
    if (!chosen) return;
    if (!chosen.change) return saveSetup(plan, changes, project);
    await chosen.change();
  }
}

/** Asks what the script did not reveal about a training call. */
export async function describeFit(script: OpenScript, index: number, project: Project): Promise<void> {
  const { fit, run } = script.hints()[index];
  await project.ready();
  const data = run?.plan.audit.data ?? (await pickDataFile(dataFilesOf(project)));
  if (data === undefined) return;
  const { path } = script.source;
  const config = { file: join(project.scopeOf(path).root, CONFIG_FILE) };
  const plan = run?.plan ?? {
    id: '',
    title: '',
    audit: { data, script: path },
    config,
    guessed: [],
    suspected: [],
    large: false,
  };
  const columns = await project.call('listColumns', { audit: plan.audit });
  const label = fit.label ?? (await pickLabel(columns));
  if (label === undefined) return;
  const others = columns.filter(({ name }) => name !== label);
  const features = fit.features
    ? null
    : await pickColumns(
        others,
        'Which columns reach the model?',
        others.map(({ name }) => name),
      );
  if (features !== undefined) await saveSetup(plan, { label, features }, project);
}

export async function acceptFinding(
  plan: Plan,
  rule: string,
  subject: string,
  project: Project,
): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: `Why is ${rule} for ${subject} acceptable?`,
    prompt: `The reason is kept in ${CONFIG_FILE}.`,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Write a reason.' : undefined),
  });
  if (reason !== undefined)
    await saveSetup(
      plan,
      { accepted: [...(plan.audit.accepted ?? []), { rule, subject, reason: reason.trim() }] },
      project,
    );
}
