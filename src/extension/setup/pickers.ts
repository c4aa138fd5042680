import * as vscode from 'vscode';
import type { AuditChanges } from '../../config/edit';
import { TOP_SHARE } from '../../config/spec';
import { figure } from '../../present/format';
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

/** False for "none". */
export async function pickLabel(columns: Columns): Promise<string | false | undefined> {
  const twoValuedFirst = columns.toSorted((a, b) => Number(b.distinct === 2) - Number(a.distinct === 2));
  const items = [
    ...twoValuedFirst.map(itemOf),
    { name: false as const, label: 'None', description: 'compare selection rates alone' },
  ];
  return (
    await vscode.window.showQuickPick(items, {
      title: 'Which column holds the true outcome?',
      ignoreFocusOut: true,
    })
  )?.name;
}

export async function pickAdverse(outcome = 'a positive prediction'): Promise<boolean | undefined> {
  const items = [
    { label: 'It helps them', description: 'hired, approved, admitted', adverse: false },
    { label: 'It harms them', description: 'flagged for fraud, default or reoffending', adverse: true },
  ];
  return (
    await vscode.window.showQuickPick(items, {
      title: `What does ${outcome} do to the person?`,
      ignoreFocusOut: true,
    })
  )?.adverse;
}

export async function pickValue(values: readonly string[], title: string): Promise<string | undefined> {
  const items = values.map((value) => ({ value, label: withoutIcons(value) }));
  return (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.value;
}

const isNumber = (text: string) => text.trim() !== '' && Number.isFinite(Number(text));

/** Nothing is filled in but the present threshold, since scores need not be probabilities. */
export async function pickThreshold(current?: number, scores?: Columns[number]): Promise<number | undefined> {
  const text = await vscode.window.showInputBox({
    title: 'From which score is a decision positive?',
    value: current === undefined ? '' : String(Number(current.toPrecision(12))),
    prompt: scores?.range && `The scores run from ${figure(scores.range[0])} to ${figure(scores.range[1])}.`,
    ignoreFocusOut: true,
    validateInput: (value) => (isNumber(value) ? undefined : 'Enter a number.'),
  });
  return text === undefined ? undefined : Number(text);
}

async function pickTop(): Promise<AuditChanges['top'] | undefined> {
  const isCount = (text: string) => /^[1-9]\d*$/.test(text);
  const text = await vscode.window.showInputBox({
    title: 'How many of the highest scores are selected?',
    prompt: 'A number of people, such as 5, or a share, such as 40%.',
    ignoreFocusOut: true,
    validateInput: (value) =>
      isCount(value.trim()) || TOP_SHARE.test(value.trim())
        ? undefined
        : 'Enter a whole number, or a share below 100%.',
  });
  return text === undefined ? undefined : isCount(text.trim()) ? Number(text) : text.trim();
}

const NO_RULE = { threshold: null, top: null, within: null };

export async function pickRule(
  columns: Columns,
  current?: number,
  scores?: Columns[number],
): Promise<AuditChanges | undefined> {
  const items = [
    { label: 'From a cut-off', description: 'positive from some score up', how: 'threshold' },
    { label: 'The highest scores', description: 'a number or a share of all the people', how: 'top' },
    {
      label: 'The highest scores within each group',
      description: 'such as five for each vacancy',
      how: 'within',
    },
    ...(scores ? [] : [{ label: 'As the script or the model decides', description: undefined, how: 'own' }]),
  ];
  const { how } =
    (await vscode.window.showQuickPick(items, {
      title: 'How does a score become a decision?',
      ignoreFocusOut: true,
    })) ?? {};
  if (how === undefined || how === 'own') return how === undefined ? undefined : NO_RULE;
  if (how === 'threshold') {
    const threshold = await pickThreshold(current, scores);
    return threshold === undefined ? undefined : { ...NO_RULE, threshold };
  }
  const top = await pickTop();
  const within =
    top !== undefined && how === 'within'
      ? await pickColumn(columns, 'Within each value of which column?')
      : null;
  return top === undefined || within === undefined ? undefined : { ...NO_RULE, top, within };
}

/** Null leaves the rows to the script. `problemWith` says why a query cannot be used. */
export async function pickHeldOut(
  current: string | undefined,
  problemWith: (query: string) => Promise<string | undefined>,
): Promise<string | null | undefined> {
  const text = await vscode.window.showInputBox({
    title: 'Which rows did the model not learn from?',
    prompt: 'A pandas query, such as year > 2022. True means every row, and nothing leaves it to the script.',
    value: current,
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() === '' ? undefined : problemWith(value.trim())),
  });
  return text === undefined ? undefined : text.trim() || null;
}

/** A column of two values holds decisions, and any other scores. */
export async function pickSavedOutput(
  columns: Columns,
  threshold?: number,
): Promise<AuditChanges | undefined> {
  const name = await pickColumn(columns, "Which column holds the model's scores or decisions?");
  if (name === undefined) return undefined;
  const column = columns.find((each) => each.name === name)!;
  if (column.distinct <= 2) return { prediction: name, score: null, ...NO_RULE };
  const rule = await pickRule(columns, threshold, column);
  return rule && { score: name, prediction: null, ...rule };
}

export async function pickFile(
  paths: readonly string[],
  kind: 'data' | 'model',
): Promise<string | undefined> {
  const items = [
    ...paths.map((path) => ({ path, label: withoutIcons(vscode.workspace.asRelativePath(path)) })),
    { path: undefined, label: '$(folder-opened) Another file…' },
  ];
  const chosen = await vscode.window.showQuickPick(items, {
    title: `Which ${kind} file?`,
    ignoreFocusOut: true,
  });
  if (!chosen || chosen.path !== undefined) return chosen?.path;
  return (await vscode.window.showOpenDialog({ title: `Choose the ${kind} file` }))?.[0]?.fsPath;
}
