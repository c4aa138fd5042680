import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { Plan } from '../../protocol/workspace';
import { signalOf } from '../signal';
import { withoutLinks } from '../text';
import type { Project } from '../workspace/project';
import { sealed } from '../../runtime/sealed-markdown';
import { writeFiles } from '../../runtime/write-files';
import type { Audience } from '../../features/audiences/contract';

const AUDIENCES: (vscode.QuickPickItem & { audience: Audience; withAppendix?: boolean })[] = [
  {
    label: 'Developers and managers',
    description: 'a one-page summary, then the evidence',
    audience: 'developer',
  },
  {
    label: 'The same, with an appendix',
    description: 'every group, criterion and curve',
    audience: 'developer',
    withAppendix: true,
  },
  {
    label: 'A regulator',
    description: 'importance and group results, with no individual rows',
    audience: 'regulator',
  },
  {
    label: 'An applicant',
    description: "one person's principal reasons, with no weights or cut-offs",
    audience: 'applicant',
  },
];

const askForRow = () =>
  vscode.window.showInputBox({
    title: "Which row is the applicant's, counted from 0?",
    validateInput: (text) => (/^\d+$/.test(text) ? undefined : 'Enter a row number.'),
  });

/** The file's ending chooses between the page and the model card. */
export async function saveReport({ audit, title, config }: Plan, { call }: Project): Promise<void> {
  const { audience, withAppendix } =
    (await vscode.window.showQuickPick(AUDIENCES, { title: 'Who is the report for?' })) ?? {};
  const row = audience === 'applicant' ? await askForRow() : '';
  if (!audience || row === undefined) return;
  const target = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(join(dirname(config.file), 'report.html')),
    filters: { Report: ['html'], 'Model card': ['md'] },
  });
  if (!target) return;
  const params = {
    audit,
    title,
    audience,
    row: row ? Number(row) : undefined,
    withAlternatives: true,
    withAppendix,
  };
  const { html, card, notes } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Writing the report', cancellable: true },
    (progress, token) =>
      call('report', params, {
        signal: signalOf(token),
        onProgress: ({ stage }) => progress.report({ message: withoutLinks(stage) }),
      }),
  );
  await writeFiles(
    [{ path: target.fsPath, content: /\.md$/i.test(target.path) ? sealed(card) : html }],
    true,
  );
  void vscode.window.showInformationMessage(
    withoutLinks([`Wrote ${vscode.workspace.asRelativePath(target)}.`, ...notes].join(' ')),
  );
}
