import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { CAPTURED_MODEL } from '../protocol/audit-files';
import { exists } from './files';
import { isInside } from './workspace-files';

export const storeOf = (project: string): string => join(project, '.evenhand', 'observed');

/** A script may have been run from its own folder, or from any above it in the workspace. */
export const foldersUpTo = (folder: string, root: string): string[] => [
  folder,
  ...(folder !== root && isInside(root, folder) ? foldersUpTo(dirname(folder), root) : []),
];

export const hasObservations = async (folder: string, root: string): Promise<boolean> =>
  (await Promise.all(foldersUpTo(folder, root).map((each) => exists(storeOf(each))))).includes(true);

export const capturedModelsIn = async (project: string): Promise<string[]> =>
  (await glob(`*/*/${CAPTURED_MODEL}`, { cwd: storeOf(project) })).map((path) =>
    join(storeOf(project), path),
  );
