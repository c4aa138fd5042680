import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

/** Recordings hold personal rows, so their folder is private and lasts only as long as `work`. */
export async function withRecordingFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'evenhand-run-'));
  const discard = () => rmSync(folder, { recursive: true, force: true });
  const stopWatching = onExit(discard);
  try {
    return await work(folder);
  } finally {
    stopWatching();
    discard();
  }
}
