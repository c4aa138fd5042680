import * as vscode from 'vscode';
import { isMeasured, type Finding } from '../../features/hints/document/finding';
import { setting } from '../settings';
import type { OpenScripts } from './open-scripts';
import { locationOf } from './source';

export const isProblem = ({ severity, accepted }: Finding): boolean =>
  severity !== 'note' && accepted === undefined;

/** Keeps the Problems view up with the findings of the open scripts. */
export function reportProblems(scripts: OpenScripts, extension: vscode.Uri): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('evenhand');
  const refresh = () => {
    const problems = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const script of setting('problems') ? scripts.all : []) {
      for (const { findings, stale } of script.hints()) {
        for (const finding of findings.filter(isProblem)) {
          if (!script.source.cells[finding.span.cell]) continue;
          const { uri, range } = locationOf(script.source, finding.span);
          const { Warning, Information } = vscode.DiagnosticSeverity;
          const message = `${stale && isMeasured(finding) ? 'stale · ' : ''}${finding.title}`;
          const diagnostic = new vscode.Diagnostic(
            range,
            message,
            finding.severity === 'warning' ? Warning : Information,
          );
          diagnostic.source = 'Evenhand';
          diagnostic.code = {
            value: finding.rule,
            target: vscode.Uri.joinPath(extension, 'docs', 'rules', `${finding.rule}.md`),
          };
          problems.set(JSON.stringify([script.source.path, finding.span, message]), [uri, [diagnostic]]);
        }
      }
    }
    // Entries for one file are merged, and one without diagnostics first clears it.
    const cleared = [...collection].map(([uri]): [vscode.Uri, undefined] => [uri, undefined]);
    collection.set([...cleared, ...problems.values()]);
  };
  return vscode.Disposable.from(collection, scripts.onDidChange(refresh));
}
