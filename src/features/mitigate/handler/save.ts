import { extname } from 'node:path';
import { InputError, quoteList } from '../../../core/errors';
import type { Remedy } from '../../../core/mitigate/methods';

import type { Handler } from '../../../engine/request';
import { remediedData } from './remedied-data';
import type { Setting } from './setting';
import { chosenOption } from './choice';
import { writeFiles, type OutputFile } from '../../../runtime/write-files';
import { dataAsWritten } from '../../../engine/open/as-written';
import { withCells } from '../../../engine/workspace/scripts';
import { mitigatedScript } from './script';
import { isFormula, csvBlocks } from '../../../runtime/write-table';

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
          groups: grouping.values.map((values, group) => ({ values, thresholds: remedy.groups[group] })),
        };
  return `${JSON.stringify({ version: THRESHOLDS_VERSION, criterion, label, positive, ...rule }, null, 2)}\n`;
}

export const saveMitigation: Handler<'saveMitigation'> = async (
  { audit, out, outScript, force, ...choice },
  request,
) => {
  const { setting, remedy } = await chosenOption(audit, choice, request);
  const extension = remedy.kind === 'retrain' ? '.csv' : '.json';
  if (out !== undefined && extname(out).toLowerCase() !== extension)
    throw new InputError(`${out}: This option is written as a ${extension} file. Give a name that ends so.`);
  const [files, notes] = [new Array<OutputFile>(), new Array<string>()];
  if (outScript !== undefined) {
    const { cells, notes: own } = await mitigatedScript({ audit, ...choice }, request);
    notes.push(...own);
    files.push({ path: outScript, content: await withCells(audit.settings.script!, cells) });
  }
  if (remedy.kind !== 'retrain') {
    if (out !== undefined) files.push({ path: out, content: thresholdsFile(setting, remedy) });
  } else if (out !== undefined) {
    const written = await dataAsWritten(audit);
    const { table, copies, notes: own } = remediedData(setting, remedy, written.table);
    const guarded = table.columns.filter(
      (column) => column.kind === 'category' && column.levels.some(isFormula),
    );
    notes.push(...own);
    if (guarded.length > 0)
      notes.push(
        `In ${quoteList(guarded.map(({ name }) => name))}, text that a spreadsheet would run as a formula now starts with an apostrophe.`,
      );
    files.push({
      path: out,
      content: csvBlocks(table, copies, written.decimal, request.stage('Writing the file')),
    });
  }
  await writeFiles(files, force);
  return { notes };
};
