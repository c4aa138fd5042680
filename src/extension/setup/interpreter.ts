import * as vscode from 'vscode';
import { environmentPython } from '../../runtime/interpreter';
import { setting } from '../settings';

/** The part of the Python extension's public API that we use. */
interface PythonApi {
  readonly environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { readonly path: string };
    resolveEnvironment(path: {
      readonly path: string;
    }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

async function selectedInPythonExtension(resource: vscode.Uri): Promise<string | undefined> {
  const api = await vscode.extensions.getExtension<PythonApi>('ms-python.python')?.activate();
  const environment = await api?.environments.resolveEnvironment(
    api.environments.getActiveEnvironmentPath(resource),
  );
  return environment?.executable.uri?.fsPath;
}

/** Only a suggestion, which the user sees before anything runs. */
export async function interpreterFor(file: string, root: string): Promise<string> {
  const selected = await selectedInPythonExtension(vscode.Uri.file(file)).catch(() => undefined);
  return selected ?? (await environmentPython(root)) ?? setting('pythonPath');
}
