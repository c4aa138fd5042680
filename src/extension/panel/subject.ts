import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Specimen } from '../../features/media/contract';
import type { Subject } from '../../protocol/panel';
import type { Plan } from '../../protocol/workspace';
import type { Project } from '../workspace/project';
import { filesRunByPython, isDataOnly } from '../../protocol/audit-files';

const digest = (text: string) => createHash('sha256').update(text).digest('hex');
const choicesOf = (plans: readonly Plan[]) => plans.map(({ id, title }) => ({ planId: id, title }));

export const planSubject = (plan: Plan, all: readonly Plan[], project: Project): Subject => ({
  planId: plan.id,
  title: plan.title,
  revision: digest(project.revisionOf(plan)),
  guessed: plan.audit.guessed ?? [],
  accepted: plan.audit.accepted,
  hasModel: plan.audit.model !== undefined || plan.audit.preview === true,
  isDataOnly: isDataOnly(plan.audit),
  hasScript: plan.audit.training !== undefined,
  couldUsePython: plan.audit.python === undefined && filesRunByPython(plan.audit).length > 0,
  medium: plan.audit.medium,
  others: choicesOf(all.filter(({ id }) => id !== plan.id)),
});

export function specimenSubject(specimen: Specimen, all: readonly Plan[], project: Project): Subject {
  const { model, medium, input, sideFiles } = specimen;
  const files = [model, ...sideFiles, ...(medium === 'image' ? [input] : [])];
  return {
    title: `${vscode.workspace.asRelativePath(model)} on ${medium === 'image' ? basename(input) : 'the selected text'}`,
    revision: digest(JSON.stringify([specimen, files.map((path) => project.versions.of(path))])),
    guessed: [],
    hasModel: true,
    medium,
    others: choicesOf(all),
  };
}
