import * as vscode from 'vscode';
import type { Span } from '../../script/analysis';
import type { OpenScripts } from './open-scripts';
import { isProblem } from './problems';
import { locationOf } from './source';
import { acceptedName } from '../../features/hints/document/acceptance';

function action(
  title: string,
  command: string,
  args: unknown[],
  diagnostics?: vscode.Diagnostic[],
): vscode.CodeAction {
  const kind = diagnostics ? vscode.CodeActionKind.QuickFix : vscode.CodeActionKind.Refactor;
  return Object.assign(new vscode.CodeAction(title, kind), {
    command: { title, command, arguments: args },
    diagnostics,
  });
}

export const quickFixes = (scripts: OpenScripts): vscode.CodeActionProvider => ({
  async provideCodeActions(document, range, context) {
    const script = await scripts.of(document);
    if (!script) return [];
    const isHere = (span: Span) =>
      script.source.cells[span.cell] === document &&
      locationOf(script.source, span).range.intersection(range) !== undefined;
    const actions = new Map<string, vscode.CodeAction>();
    const offer = (...args: Parameters<typeof action>) =>
      actions.has(args[0]) || actions.set(args[0], action(...args));
    const markProtected = (column: string, diagnostics?: vscode.Diagnostic[]) => {
      const plan = script.runs.at(0)?.plan;
      const isSettled = plan?.audit.protected?.includes(column) && !plan.audit.guessed?.includes('protected');
      if (plan && !isSettled && column !== plan.audit.label)
        offer(`Mark ${column} as protected`, 'evenhand.markProtected', [plan.id, column], diagnostics);
    };

    for (const { index, run, findings } of script.hints()) {
      for (const { rule, subject, criterion, feature, title } of findings.filter(
        (finding) => isProblem(finding) && isHere(finding.span),
      )) {
        const diagnostics = context.diagnostics.filter(({ message }) => message.endsWith(title));
        if (feature !== undefined)
          offer(
            `Drop ${feature} from the features…`,
            'evenhand.dropFeature',
            [script.source.path, index, feature],
            diagnostics,
          );
        if (feature !== undefined) markProtected(feature, diagnostics);
        if (run)
          offer(
            `Accept ${acceptedName({ rule, subject, criterion })}, with a reason…`,
            'evenhand.acceptFinding',
            [run.plan.id, { rule, subject, criterion }],
            diagnostics,
          );
      }
    }
    for (const { column } of script.analysis.mentions.filter(({ span }) => isHere(span)))
      markProtected(column);
    return [...actions.values()];
  },
});
