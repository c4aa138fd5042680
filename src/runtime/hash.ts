import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { glob } from 'tinyglobby';

/** SHA-256 of the files' bytes, one after another. A folder counts as its files in order of name. */
export async function hashFiles(paths: readonly string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const path of paths) {
    const files = (await stat(path)).isDirectory()
      ? (await glob('**', { cwd: path, absolute: true })).sort()
      : [path];
    for (const file of files) for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}
