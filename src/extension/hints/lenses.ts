import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { openFacts } from '../../present/basis';
import { departureSentences, guessesOf, guessSentence } from '../../present/context';
import { isMeasured, type Finding } from '../../features/hints/document/finding';
import type { FactName } from '../../protocol/basis';
import type { Span } from '../../script/analysis';
import { setting } from '../settings';
import { withoutIcons, withShortPaths } from '../text';
import type { Run } from '../worker/run';
import { statusOf } from '../workspace/status';
import type { FitHints, OpenScript } from './open-script';
import type { OpenScripts } from './open-scripts';
import { locationOf } from './source';
import { sumOf } from '../../core/stats/sums';
import { headlinesOf } from '../../features/hints/document/headlines';
import { hasGroups } from '../../protocol/audit';

const MOST_ON_A_LINE = 2;
const LONGEST_WAIT_MS = 1000;
const POLL_MS = 20;
const LONGEST_TITLE = 140;
const QUIET_GAPS = 45;
/** Lenses do not wrap, so a longer line would push "n more" out of sight. */
const LONGEST_LINE = 135;

/** Without a rule there are no numbers to lead with. */
const QUESTION_RANKS: Partial<Record<FactName, number>> = { rule: 3, favourable: 11.5 };

interface Hint {
  readonly span: Span;
  readonly rank: number;
  /** Stays on the line, however long that makes it. */
  readonly isPinned?: boolean;
  readonly command: vscode.Command;
}

const title = (icon: string | undefined, text: string) =>
  `${icon ? `$(${icon}) ` : ''}${withoutIcons(text.length > LONGEST_TITLE ? `${text.slice(0, LONGEST_TITLE)}…` : text)}`;

/** Where one call trains several models, each hint says whose it is. */
const named = (text: string, run?: Run) =>
  run?.plan.audit.model ? `${basename(run.plan.audit.model)} · ${text}` : text;

function findingCommand(
  finding: Finding,
  { run, stale, index }: FitHints,
  script: OpenScript,
  isNamed: boolean,
): vscode.Command {
  const own = isNamed && isMeasured(finding) ? named(finding.title, run) : finding.title;
  const text = finding.accepted ? `accepted · ${own}` : own;
  const isStale = stale !== undefined && isMeasured(finding) && !run?.results.audit?.context.stale;
  const shown = {
    title: isStale ? title('history', `stale · ${text}`) : title(undefined, text),
    tooltip: finding.accepted ?? finding.detail,
  };
  if (finding.rule === 'unknown-columns' || !run) {
    return {
      ...shown,
      title: `${shown.title}${finding.rule === 'unknown-columns' ? ' · tell Evenhand…' : ''}`,
      command: 'evenhand.describeFit',
      arguments: [script.source.path, index],
    };
  }
  return { ...shown, command: 'evenhand.open', arguments: [run.plan.id, finding.place] };
}

function hintsOf(hints: FitHints, script: OpenScript, isNamed: boolean): Hint[] {
  const { fit, run, findings, stale, index } = hints;
  const lineOf = (span: Span) => `${span.cell}:${locationOf(script.source, span).range.start.line}`;
  const headlines = headlinesOf(findings, lineOf, run && (run.results.audit ?? run.previous.audit)?.context);
  const others = findings.filter((finding) => !headlines.some(({ covers }) => covers.includes(finding)));
  const all: Hint[] = [...headlines, ...others].map((finding, at) => ({
    span: finding.span,
    // A gap that is no news waits behind the proxies.
    rank:
      at >= headlines.length && finding.rule === 'fairness-gap' ? finding.rank + QUIET_GAPS : finding.rank,
    isPinned: at < headlines.length,
    command: findingCommand(finding, hints, script, isNamed),
  }));
  const add = (rank: number, icon: string, text: string, command: string, ...args: unknown[]) =>
    all.push({
      span: fit.span,
      rank,
      // No verdict can be given without the answer, and the models of one call all ask the same.
      isPinned: rank === QUESTION_RANKS.favourable && (!isNamed || index === 0),
      command: { title: title(icon, text), tooltip: text, command, arguments: args },
    });
  const status = run && statusOf(run);
  if (status)
    add(
      run.results.audit && !run.failure && !run.plan.audit.unread?.needsPython ? 25 : 1,
      status.icon,
      isNamed && run.failure ? named(status.text, run) : status.text,
      status.command.command,
      ...(status.command.arguments as unknown[]),
    );
  if (script.problem) add(1, 'warning', withShortPaths(script.problem), 'evenhand.audits.focus');
  if (stale === 'script')
    add(
      2,
      'history',
      'Edited since this model was saved · retrain to refresh',
      'evenhand.open',
      run?.plan.id,
    );
  for (const sentence of run ? departureSentences(run.plan) : [])
    add(0.5, 'warning', sentence, 'evenhand.changeSetup', run!.plan.id);
  const result = run?.results.audit;
  for (const { fact, question } of result ? openFacts(result) : [])
    add(
      QUESTION_RANKS[fact] ?? 20,
      'question',
      isNamed ? named(question!.text, run) : question!.text,
      'evenhand.changeSetup',
      run!.plan.id,
      fact,
    );
  const guessed = run ? guessesOf(run.plan.audit.guessed, result?.basis) : [];
  if (run?.plan.audit.protected && !hasGroups(run.plan.audit))
    add(50, 'question', 'No column looks protected · choose…', 'evenhand.changeSetup', run.plan.id);
  else if (guessed.length > 0)
    add(90, 'question', guessSentence(guessed), 'evenhand.changeSetup', run!.plan.id);
  if (hints.isUnplanned && fit.unknown === undefined)
    add(
      50,
      'question',
      "Can't find this model's data · tell Evenhand…",
      'evenhand.describeFit',
      script.source.path,
      index,
    );
  return all;
}

/** VS Code takes half a second to ask again, so a short wait here shows the first numbers sooner. */
async function firstNumbers(script: OpenScript): Promise<void> {
  const isBlank = ({ status, results, previous }: Run) =>
    status === 'running' && !results.audit && !previous.audit;
  for (let waited = 0; waited < LONGEST_WAIT_MS && script.runs.some(isBlank); waited += POLL_MS)
    await setTimeout(POLL_MS);
}

/** The most important hints for each line, with the rest behind "n more". */
export class Lenses implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses: vscode.Event<void>;

  constructor(private readonly scripts: OpenScripts) {
    this.onDidChangeCodeLenses = scripts.onDidChange;
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const script = setting('codeLens') ? await this.scripts.of(document) : undefined;
    if (!script) return [];
    await firstNumbers(script);
    const byLine = new Map<number, Map<string, vscode.Command>>();
    const fits = script.hints();
    const sharesCall = ({ fit }: FitHints) =>
      fits.some(
        (other) =>
          other.fit !== fit &&
          other.fit.span.cell === fit.span.cell &&
          other.fit.span.start === fit.span.start,
      );
    const hints = fits.flatMap((each) => hintsOf(each, script, sharesCall(each)));
    const pinned = new Set(hints.filter(({ isPinned }) => isPinned).map(({ command }) => command));
    for (const { span, command } of hints.sort((a, b) => a.rank - b.rank)) {
      if (script.source.cells[span.cell] !== document) continue;
      const { line } = locationOf(script.source, span).range.start;
      byLine.set(line, (byLine.get(line) ?? new Map<string, vscode.Command>()).set(command.title, command));
    }
    return [...byLine].flatMap(([line, distinct]) => {
      const ranked = [...distinct.values()];
      const shown = new Set(ranked.filter((command, at) => at === 0 || pinned.has(command)));
      const next = ranked.find((command) => !shown.has(command));
      const hasRoom = next && sumOf([...shown, next].map(({ title }) => title.length)) <= LONGEST_LINE;
      if (hasRoom && shown.size < MOST_ON_A_LINE) shown.add(next);
      const commands = ranked.filter((command) => shown.has(command));
      const rest = ranked.filter((command) => !shown.has(command));
      const isGuessed = rest.some(({ command }) => command === 'evenhand.changeSetup');
      if (rest.length > 0)
        commands.push({
          title: `${rest.length} more${isGuessed ? ' · set-up guessed' : ''}`,
          command: 'evenhand.showMore',
          arguments: [rest],
        });
      return commands.map((command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command));
    });
  }
}

export async function showMore(commands: readonly vscode.Command[]): Promise<void> {
  const items = commands.map((command) => ({
    label: command.title,
    detail:
      command.tooltip && !command.title.includes(command.tooltip) ? withoutIcons(command.tooltip) : undefined,
    command,
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'More from Evenhand on this line',
    matchOnDetail: true,
  });
  if (chosen)
    await vscode.commands.executeCommand(
      chosen.command.command,
      ...((chosen.command.arguments ?? []) as unknown[]),
    );
}
