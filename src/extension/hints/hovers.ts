import * as vscode from 'vscode';
import { Cancelled, InputError } from '../../core/errors';
import { importanceSentence, revealsSentence, spreadTable } from '../../features/hints/document/columns';
import { reasonsOf, rowSentence, SCALE_NAMES } from '../../features/explain/document/attributions';
import { signed } from '../../present/format';
import type { TextTable } from '../../present/document';
import type { Plans } from '../plans';
import { setting } from '../settings';
import { signalOf } from '../signal';
import { escapeMarkdown } from '../text';
import type { Project } from '../workspace/project';
import type { OpenScripts } from './open-scripts';
import { locationOf } from './source';

const MOST_TABLE_ROWS = 8;
const MOST_REASONS = 4;

function markdownTable({ head, rows }: TextTable): string {
  const line = (cells: readonly string[]) => `| ${cells.map(escapeMarkdown).join(' | ')} |`;
  const more = rows.length > MOST_TABLE_ROWS ? [line([`and ${rows.length - MOST_TABLE_ROWS} more`])] : [];
  return [
    line(head),
    `|${'---|'.repeat(head.length)}`,
    ...rows.slice(0, MOST_TABLE_ROWS).map(line),
    ...more,
  ].join('\n');
}

const hover = (paragraphs: readonly string[], range: vscode.Range) =>
  new vscode.Hover(new vscode.MarkdownString(paragraphs.join('\n\n')), range);

/** The lens and the panel say what is wrong with an audit; a hover just stays away. */
function nothingIfRefused(error: unknown): undefined {
  if (error instanceof InputError || error instanceof Cancelled) return undefined;
  throw error;
}

/** On a column's name in a script: its spread by group, what it reveals, and its importance. */
export const columnHovers = (scripts: OpenScripts, { call }: Project): vscode.HoverProvider => ({
  async provideHover(document, position, token) {
    const script = setting('hovers') ? await scripts.of(document) : undefined;
    if (!script) return undefined;
    const offset = document.offsetAt(position);
    const mention = script.analysis.mentions.find(
      ({ span }) => script.source.cells[span.cell] === document && span.start <= offset && offset <= span.end,
    );
    const runs = script.runs.filter(({ status }) => status !== 'waiting');
    const run = runs.find(({ plan }) => !plan.audit.preview) ?? runs.at(0);
    if (!mention || !run) return undefined;
    const params = { audit: run.plan.audit, column: mention.column };
    const result = await call('describeColumn', params, { signal: signalOf(token) }).catch(nothingIfRefused);
    if (!result) return undefined;
    const role = run.plan.audit.protected?.includes(result.column)
      ? 'Protected.'
      : run.plan.audit.label === result.column
        ? 'The label.'
        : '';
    const importance = result.importance ? importanceSentence(result.importance) : '';
    return hover(
      [
        `**${escapeMarkdown(result.column)}** ${escapeMarkdown(`${role} ${importance}`)}`,
        ...result.attributes.flatMap(({ column, reveals, spread }) => [
          reveals === undefined ? '' : escapeMarkdown(revealsSentence(column, reveals)),
          markdownTable(spreadTable(column, spread)),
        ]),
      ],
      locationOf(script.source, mention.span).range,
    );
  },
});

/** On a row of an audited data file: its prediction and top reasons. */
export const rowHovers = (plans: Plans, project: Project): vscode.HoverProvider => ({
  async provideHover(document, { line }, token) {
    if (!setting('hovers') || document.isDirty) return undefined;
    await project.ready();
    const plan = plans.explaining(document.uri.fsPath).find(({ large, audit }) => !large && !audit.preview);
    if (!plan) return undefined;
    const { audit } = plan;
    const options = { signal: signalOf(token) };
    const row = await project.call('rowAtLine', { audit, line }, options).catch(nothingIfRefused);
    if (row === null || row === undefined) return undefined;
    const explained = await project
      .call('explain', { audit, rows: { first: row, last: row } }, options)
      .catch(nothingIfRefused);
    if (!explained) return undefined;
    const rows = reasonsOf(explained, 0)
      .slice(0, MOST_REASONS)
      .map(({ name, value }) => [name, signed(value)]);
    return hover(
      [
        escapeMarkdown(rowSentence(explained, 0)),
        markdownTable({ head: ['Top reasons', SCALE_NAMES[explained.scale]], rows }),
      ],
      document.lineAt(line).range,
    );
  },
});
