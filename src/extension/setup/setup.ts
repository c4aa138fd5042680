import { join } from 'node:path';
import * as vscode from 'vscode';
import type { AuditChanges } from '../../config/edit';
import { CONFIG_FILE } from '../../config/file-name';
import type { Plan } from '../../protocol/workspace';
import type { OpenScript } from '../hints/open-script';
import type { Project } from '../workspace/project';
import { pickAdverse, pickColumns, pickFile, pickLabel, pickSavedOutput } from './pickers';
import { type Acceptance, acceptedName, type Acceptable } from '../../features/hints/document/acceptance';

/** The plan's guesses stay guesses, unless the user is here to `confirm` them. */
export async function saveSetup(
  plan: Plan,
  changes: AuditChanges,
  project: Project,
  confirm = false,
): Promise<void> {
  // The file is edited on disk, so what the user has typed into it must be there first.
  await vscode.workspace.textDocuments
    .find(({ uri, isDirty }) => isDirty && uri.fsPath === plan.config.file)
    ?.save();
  await project.call('savePlan', { plan, changes, confirm });
  await project.refresh();
}

export const foundFiles = ({ found }: Project, wanted: 'data' | 'model') =>
  found?.files.filter(({ kind }) => kind === wanted).map(({ path }) => path) ?? [];

const blankPlan = (audit: Plan['audit'], project: Project): Plan => ({
  id: '',
  title: '',
  audit,
  config: { file: join(project.scopeOf(audit.script ?? audit.data).root, CONFIG_FILE) },

  suspected: [],
  large: false,
});

/** Sets up an audit of saved scores or decisions that were not recognised as such. */
export async function describeSavedOutput(project: Project): Promise<void> {
  const files = foundFiles(project, 'data');
  const data = files.length === 1 ? files[0] : await pickFile(files, 'data');
  if (data === undefined) return;
  const plan = blankPlan({ data }, project);
  const columns = await project.call('listColumns', { audit: plan.audit });
  const output = await pickSavedOutput(columns);
  if (!output) return;
  const label = await pickLabel(columns.filter(({ name }) => name !== (output.score ?? output.prediction)));
  const adverse = label === undefined ? undefined : await pickAdverse();
  if (adverse !== undefined) await saveSetup(plan, { ...output, label, adverse }, project);
}

/** Asks what the script did not reveal about a training call. */
export async function describeFit(script: OpenScript, index: number, project: Project): Promise<void> {
  const { fit, run } = script.hints()[index];
  await project.ready();
  const data = run?.plan.audit.data ?? (await pickFile(foundFiles(project, 'data'), 'data'));
  if (data === undefined) return;
  const plan = run?.plan ?? blankPlan({ data, script: script.source.path }, project);
  // The script is read again with the file's columns, which may leave nothing more to ask.
  if (!run && fit.isDataUnfound) return saveSetup(plan, {}, project);
  const columns = await project.call('listColumns', { audit: plan.audit });
  const label = fit.label ?? (await pickLabel(columns));
  if (label === undefined) return;
  const others = columns.filter(({ name }) => name !== label);
  const features =
    fit.unknown === undefined
      ? null
      : await pickColumns(
          others,
          'Which columns reach the model?',
          fit.features ?? others.map(({ name }) => name),
        );
  if (features !== undefined) await saveSetup(plan, { label, features }, project);
}

export async function withdrawAcceptance(
  plan: Plan,
  acceptance: Acceptance,
  project: Project,
): Promise<void> {
  const question = `Stop accepting ${acceptedName(acceptance)}?`;
  if (
    !(await vscode.window.showInformationMessage(
      question,
      { modal: true, detail: acceptance.reason },
      'Stop accepting',
    ))
  )
    return;
  const others = plan.audit.accepted?.filter((each) => acceptedName(each) !== acceptedName(acceptance));
  await saveSetup(plan, { accepted: others?.length ? others : null }, project);
}

export async function acceptFinding(plan: Plan, finding: Acceptable, project: Project): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: `Why is ${acceptedName(finding)} acceptable?`,
    prompt: `The reason is kept in ${CONFIG_FILE}.`,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Write a reason.' : undefined),
  });
  if (reason !== undefined)
    await saveSetup(
      plan,
      { accepted: [...(plan.audit.accepted ?? []), { ...finding, reason: reason.trim() }] },
      project,
    );
}
