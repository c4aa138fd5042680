import * as vscode from 'vscode';

/** Declared, with their defaults, in package.json. */
interface Settings {
  codeLens: boolean;
  problems: boolean;
  hovers: boolean;
  autoAudit: boolean;
  threads: number;
  pythonPath: string;
}

export const setting = <Name extends keyof Settings>(name: Name): Settings[Name] =>
  vscode.workspace.getConfiguration('evenhand').get<Settings[Name]>(name)!;
