import * as vscode from 'vscode';
import type { AuditChanges } from '../../config/edit';
import type { Result } from '../../protocol/methods';
import { withoutIcons } from '../text';

export type Columns = Result<'listColumns'>;

const VALUES_SHOWN = 4;

const itemOf = ({ name, values, distinct }: Columns[number]) => ({
  name,
  label: withoutIcons(name),
  description: withoutIcons(
    `${values.slice(0, VALUES_SHOWN).join(', ')}${distinct > VALUES_SHOWN ? ', …' : ''}`,
  ),
});

/** Undefined when dismissed, as with every picker here. */
export async function pickColumns(columns: Columns, title: string, chosen: readonly string[] = []) {
  const items = columns.map((column) => ({ ...itemOf(column), picked: chosen.includes(column.name) }));
  return (await vscode.window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true }))?.map(
    ({ name }) => name,
  );
}

export const pickColumn = async (columns: Columns, title: string): Promise<string | undefined> =>
  (await vscode.window.showQuickPick(columns.map(itemOf), { title, ignoreFocusOut: true }))?.name;

/** Null for "none". */
export async function pickLabel(columns: Columns): Promise<string | null | undefined> {
  const twoValuedFirst = columns.toSorted((a, b) => Number(b.distinct === 2) - Number(a.distinct === 2));
  const items = [
    ...twoValuedFirst.map(itemOf),
    { name: null, label: 'None', description: 'compare selection rates alone' },
  ];
  return (
    await vscode.window.showQuickPick(items, {
      title: 'Which column holds the true outcome?',
      ignoreFocusOut: true,
    })
  )?.name;
}

export async function pickAdverse(): Promise<boolean | undefined> {
  const items = [
    { label: 'It helps them', description: 'hired, approved, admitted', adverse: false },
    { label: 'It harms them', description: 'flagged for fraud, default or reoffending', adverse: true },
  ];
  return (
    await vscode.window.showQuickPick(items, {
      title: 'What does a positive prediction do to the person?',
      ignoreFocusOut: true,
    })
  )?.adverse;
}

export async function pickValue(values: readonly string[], title: string): Promise<string | undefined> {
  const items = values.map((value) => ({ value, label: withoutIcons(value) }));
  return (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.value;
}

export async function pickThreshold(current: number | undefined): Promise<number | undefined> {
  const text = await vscode.window.showInputBox({
    title: 'From which score is a decision positive?',
    value: String(current ?? 0.5),
    validateInput: (value) =>
      value.trim() !== '' && Number.isFinite(Number(value)) ? undefined : 'Enter a number.',
  });
  return text === undefined ? undefined : Number(text);
}

/** A column of two values holds decisions, and any other scores. */
export async function pickSavedOutput(
  columns: Columns,
  threshold?: number,
): Promise<AuditChanges | undefined> {
  const name = await pickColumn(columns, "Which column holds the model's scores or decisions?");
  if (name === undefined) return undefined;
  if (columns.find((column) => column.name === name)!.distinct <= 2)
    return { prediction: name, score: null, threshold: null };
  const chosen = await pickThreshold(threshold);
  return chosen === undefined ? undefined : { score: name, prediction: null, threshold: chosen };
}

export async function pickDataFile(paths: readonly string[]): Promise<string | undefined> {
  const items = [
    ...paths.map((path) => ({ path, label: withoutIcons(vscode.workspace.asRelativePath(path)) })),
    { path: undefined, label: '$(folder-opened) Another file…' },
  ];
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Which data file?',
    ignoreFocusOut: true,
  });
  if (!chosen || chosen.path !== undefined) return chosen?.path;
  return (await vscode.window.showOpenDialog({ title: 'Choose the data file' }))?.[0]?.fsPath;
}
