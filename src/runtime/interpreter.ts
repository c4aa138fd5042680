import { join } from 'node:path';
import { exists } from './files';

const IS_WINDOWS = process.platform === 'win32';
const ENVIRONMENTS = ['.venv', 'venv', 'env', '.conda'];
const PROGRAMS = IS_WINDOWS ? ['Scripts/python.exe', 'python.exe'] : ['bin/python'];

export const PYTHON_ON_PATH = IS_WINDOWS ? 'python' : 'python3';

/** The interpreter of a virtual environment in the folder, if it has one under a usual name. */
export async function environmentPython(folder: string): Promise<string | undefined> {
  for (const path of ENVIRONMENTS.flatMap((name) => PROGRAMS.map((program) => join(folder, name, program))))
    if (await exists(path)) return path;
  return undefined;
}
