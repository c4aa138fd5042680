import { parseRuns, runsText, type RunsByAudit } from '../config/runs-file';
import { blaming } from '../core/errors';
import { readText, updateText } from './files';

const MAX_RUNS_BYTES = 64 * 2 ** 20;

export const readRuns = (file: string): Promise<RunsByAudit> =>
  blaming(file, async () => parseRuns(await readText(file, MAX_RUNS_BYTES)));

/** A file that is not ours, or is damaged, is refused and left as it is. */
export async function updateRuns(
  file: string,
  change: (audits: RunsByAudit) => RunsByAudit,
): Promise<RunsByAudit> {
  let after: RunsByAudit = new Map();
  await updateText(file, MAX_RUNS_BYTES, (text) => {
    const before = text === undefined ? after : parseRuns(text);
    after = change(before);
    return runsText(after) === runsText(before) ? undefined : runsText(after);
  });
  return after;
}
