import { extname } from 'node:path';
import { InputError } from '../../core/errors';
import { fileExtensionOf, type Remedy } from '../../core/mitigate/methods';
import { writeNewFile } from '../../runtime/new-file';
import type { Handler } from '../request';
import { remediedData } from './remedied-data';
import type { Setting } from './setting';
import { chosenOption } from './study';
import { writeNewTable } from './write-table';

const THRESHOLDS_VERSION = 1;

function thresholdsFile(
  { criterion, grouping, decided }: Setting,
  remedy: Remedy & { kind: `threshold${string}` },
) {
  const { label, positive } = decided.context;
  const rule =
    remedy.kind === 'threshold'
      ? { threshold: remedy.threshold }
      : {
          columns: grouping.columns,
          unknownGroup: 'error',
          groups: grouping.values
            .map((values, group) => ({ values, thresholds: remedy.groups[group] }))
            .filter(({ thresholds }) => thresholds.length > 0),
        };
  return `${JSON.stringify({ version: THRESHOLDS_VERSION, criterion, label, positive, ...rule }, null, 2)}\n`;
}

export const saveMitigation: Handler<'saveMitigation'> = async ({ audit, out, ...choice }, request) => {
  if (out === undefined) return null;
  const { setting, option } = await chosenOption(audit, choice, request);
  const { remedy } = option;
  const extension = fileExtensionOf(option.method);
  if (extname(out).toLowerCase() !== extension)
    throw new InputError(`${out}: This option is written as a ${extension} file. Give a name that ends so.`);
  if (remedy.kind === 'threshold' || remedy.kind === 'thresholds') {
    await writeNewFile(out, thresholdsFile(setting, remedy));
    return { path: out, notes: [] };
  }
  const { table, copies, notes } = remediedData(setting, remedy);
  await writeNewTable(out, table, copies, request.stage('Writing the file'));
  return { path: out, notes };
};
