import { open, rm, writeFile } from 'node:fs/promises';
import { Cancelled, InputError } from '../core/errors';

/** Refuses a path that exists, saying `ifThere`, and leaves no part of a file behind when it fails. */
export async function writeNewFile(
  path: string,
  content: string | AsyncIterable<string>,
  ifThere = 'This file exists, and Evenhand never writes over one. Choose a new name.',
): Promise<void> {
  const refusal = (error: unknown) => {
    const { code } = error as NodeJS.ErrnoException;
    return new InputError(
      `${path}: ${code === 'EEXIST' ? ifThere : `The file cannot be written (${code}).`}`,
    );
  };
  const file = await open(path, 'wx').catch((error) => Promise.reject(refusal(error)));
  try {
    await writeFile(file, content).finally(() => file.close());
  } catch (error) {
    await rm(path, { force: true });
    throw error instanceof Cancelled ? error : refusal(error);
  }
}
