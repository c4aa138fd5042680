import * as vscode from 'vscode';
import type { Fact } from '../../protocol/basis';
import type { Span } from '../../script/analysis';
import type { FitHints, OpenScript } from '../hints/open-script';
import type { OpenScripts } from '../hints/open-scripts';
import { locationOf } from '../hints/source';
import { setting } from '../settings';
import { jupyterExtension, type Kernels } from './kernels';

/** Where a hand-written loop learns, which reading does not take for a fit. */
const BACKWARD_PASS = /^[^#\n]*\.backward\(/m;

/** A run settles these, and neither the favourable outcome nor who is protected. */
const isWeakFact = ({ fact, standing }: Fact) =>
  fact === 'rows'
    ? standing === 'read' || standing === 'unknown'
    : ['model', 'preparation', 'rule'].includes(fact) && standing === 'unknown';

function isWeak({ run, isUnplanned, stale }: FitHints): boolean {
  if (!run) return isUnplanned === true;
  const { plan, failure, results } = run;
  if (plan.observation) return plan.observation.changed !== undefined;
  if (plan.audit.medium) return false;
  const { context, basis = [] } = results.audit ?? {};
  return [plan.audit.preview, failure, stale === 'script', context?.stale, basis.some(isWeakFact)].some(
    Boolean,
  );
}

function weakSpans(script: OpenScript): Span[] {
  const hints = script.hints();
  if (hints.length > 0) return hints.filter(isWeak).map(({ fit }) => fit.span);
  return script.source.cells.flatMap((document, cell) => {
    const start = document.getText().search(BACKWARD_PASS);
    return start < 0 ? [] : { cell, start, end: start };
  });
}

/** Offers a watched run above each fit whose audit would be firmer for one, and Python for a model that a run captured. */
export class RunOffers implements vscode.CodeLensProvider {
  constructor(
    private readonly scripts: OpenScripts,
    private readonly kernels: Kernels,
  ) {}

  readonly onDidChangeCodeLenses: vscode.Event<void> = (listener) =>
    vscode.Disposable.from(this.scripts.onDidChange(listener), this.kernels.onDidChange(listener));

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const script = setting('codeLens') ? await this.scripts.of(document) : undefined;
    if (!script) return [];
    const { source } = script;
    const lensesAt = (spans: readonly Span[], commands: readonly vscode.Command[]) => {
      const own = spans.filter(({ cell }) => source.cells[cell] === document);
      const lines = new Set(own.map((span) => locationOf(source, span).range.start.line));
      return [...lines].flatMap((line) =>
        commands.map((command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command)),
      );
    };
    const waiting = script.hints().flatMap((hints) => {
      const file = hints.run?.plan.observation?.needsPython;
      return file === undefined || hints.run?.failure || isWeak(hints) ? [] : { file, span: hints.fit.span };
    });
    const allow = {
      title: '$(shield) Explain in Python…',
      command: 'evenhand.allowPython',
      arguments: [waiting.map(({ file }) => file)],
    };
    return [
      ...lensesAt(weakSpans(script), this.commandsFor(source.path, document)),
      ...lensesAt(
        waiting.map(({ span }) => span),
        [allow],
      ),
    ];
  }

  private commandsFor(path: string, document: vscode.TextDocument): vscode.Command[] {
    const offer = (title: string, command: string, tooltip: string) => ({
      title,
      command,
      tooltip,
      arguments: [path],
    });
    if (this.kernels.isWatching(path))
      return [
        offer(
          '$(eye) Watching: run the cells · stop',
          'evenhand.stopWatching',
          'Take no more observations from this kernel',
        ),
      ];
    const hasKernel = document.uri.scheme !== 'file' && jupyterExtension() !== undefined;
    return [
      offer(
        '$(play) Run and audit',
        'evenhand.runAndAudit',
        'Run this once while Evenhand watches, for exact numbers',
      ),
      ...(hasKernel
        ? [offer('$(eye) Watch the kernel', 'evenhand.watchKernel', 'Audit the cells as you run them')]
        : []),
    ];
  }
}
