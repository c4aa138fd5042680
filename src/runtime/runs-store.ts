import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseRuns, runsText, type RunsByAudit } from '../config/runs-file';
import { blaming } from '../core/errors';
import { exists, readText, writeWhole } from './files';

const MAX_RUNS_BYTES = 64 * 2 ** 20;

export const readRuns = (file: string): Promise<RunsByAudit> =>
  blaming(file, async () => parseRuns(await readText(file, MAX_RUNS_BYTES)));

let lastUpdate: Promise<unknown> = Promise.resolve();

/** One update at a time. A file that is not ours, or is damaged, is refused and left as it is. */
export function updateRuns(file: string, change: (audits: RunsByAudit) => RunsByAudit): Promise<RunsByAudit> {
  const update = lastUpdate.then(async () => {
    const before: RunsByAudit = (await exists(file)) ? await readRuns(file) : new Map();
    const after = change(before);
    if (runsText(after) !== runsText(before)) {
      await mkdir(dirname(file), { recursive: true });
      await writeWhole(file, runsText(after));
    }
    return after;
  });
  lastUpdate = update.catch(() => undefined);
  return update;
}
