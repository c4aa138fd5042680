import { sep } from 'node:path';
import * as vscode from 'vscode';

// VS Code reads markup in several places. These keep users' column names and values as text there.

/** For lens titles and pick labels, where `$(name)` draws an icon. */
export const withoutIcons = (text: string): string => text.replaceAll('$(', '\\$(').replace(/\s+/g, ' ');

/** For notifications, where `[text](command:…)` makes a link that runs a command. */
export const withoutLinks = (text: string): string => text.replaceAll('](', '] (');

export const escapeMarkdown = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** Messages name files in full; the workspace's own path adds nothing. */
export const withShortPaths = (message: string): string =>
  (vscode.workspace.workspaceFolders ?? []).reduce(
    (text, { uri }) => text.replaceAll(uri.fsPath + sep, ''),
    message,
  );
