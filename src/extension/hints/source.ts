import * as vscode from 'vscode';
import type { Span } from '../../script/analysis';

/** A Python file, or a notebook's Python cells in order. */
export interface Source {
  readonly path: string;
  readonly cells: readonly vscode.TextDocument[];
}

export const PYTHON: vscode.DocumentSelector = [
  { language: 'python', scheme: 'file' },
  { language: 'python', scheme: 'vscode-notebook-cell' },
];

export function sourceOf(document: vscode.TextDocument): Source | undefined {
  if (!vscode.languages.match(PYTHON, document)) return undefined;
  if (document.uri.scheme === 'file') return { path: document.uri.fsPath, cells: [document] };
  const notebook = vscode.workspace.notebookDocuments.find((each) =>
    each.getCells().some((cell) => cell.document === document),
  );
  return notebook && notebookSource(notebook);
}

export function notebookSource(notebook: vscode.NotebookDocument): Source | undefined {
  if (notebook.uri.scheme !== 'file') return undefined;
  const cells = notebook
    .getCells()
    .filter(
      ({ kind, document }) => kind === vscode.NotebookCellKind.Code && document.languageId === 'python',
    );
  return { path: notebook.uri.fsPath, cells: cells.map((cell) => cell.document) };
}

export function locationOf({ cells }: Source, { cell, start, end }: Span): vscode.Location {
  const document = cells[cell];
  return new vscode.Location(
    document.uri,
    new vscode.Range(document.positionAt(start), document.positionAt(end)),
  );
}
