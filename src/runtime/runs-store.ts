import { parseRuns, runsText, type RunsByAudit } from '../config/runs-file';
import { blaming } from '../core/errors';
import { readText } from './files';
import { updateText, type OutputFile } from './write-files';

const MAX_RUNS_BYTES = 64 * 2 ** 20;

export const readRuns = (file: string): Promise<RunsByAudit> =>
  blaming(file, async () => parseRuns(await readText(file, MAX_RUNS_BYTES)));

/** A file that is not ours, or is damaged, is refused and left as it is. */
export async function updateRuns(
  file: string,
  change: (audits: RunsByAudit) => RunsByAudit,
  alongside?: readonly OutputFile[],
): Promise<RunsByAudit> {
  let after: RunsByAudit = new Map();
  await updateText(
    file,
    MAX_RUNS_BYTES,
    (text) => {
      const before: RunsByAudit = text === undefined ? new Map() : parseRuns(text);
      after = change(before);
      return text !== undefined && runsText(after) === runsText(before) ? text : runsText(after);
    },
    alongside,
  );
  return after;
}
