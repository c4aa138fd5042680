import { dirname, join } from 'node:path';
import { readText } from './files';
import { nearest } from './find-files';

/** The files that a dotted name may mean, from the folder that it is imported from. */
export function modulePaths(name: string): string[] {
  const stem = join('', ...name.split('.').filter(Boolean));
  return [`${stem}.py`, join(stem, '__init__.py')];
}

/** A module beside a script, above it, or in the `src` folder of one of those places. */
export async function moduleNear(name: string, script: string, root: string): Promise<string | undefined> {
  const paths = modulePaths(name);
  for (const path of [...paths, ...paths.map((each) => join('src', each))]) {
    const found = await nearest(path, dirname(script), root);
    if (found !== undefined) return found;
  }
  return undefined;
}

export async function importedText(name: string, script: string, root: string): Promise<string | undefined> {
  const path = await moduleNear(name, script, root);
  return path === undefined ? undefined : readText(path, 2 ** 20).catch(() => undefined);
}
