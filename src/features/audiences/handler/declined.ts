import { extname } from 'node:path';
import { InputError, quoteList } from '../../../core/errors';
import { MOST_REASONS } from '../../../core/explain/reasons';
import { isIdentifier } from '../../../core/roles/identifiers';
import { countTo } from '../../../core/stats/indices';
import { columnOf } from '../../../core/table/build';
import { columnNames, findColumn, takeColumnRows, takeRows, type Column } from '../../../core/table/table';
import { dataAsWritten } from '../../../engine/open/as-written';
import type { OpenAudit } from '../../../engine/open/audit';
import { judgeOf, whyUndecided } from '../../../engine/open/judge';
import type { Handler } from '../../../engine/request';
import { counted } from '../../../present/format';
import { checkDestinations, writeFiles } from '../../../runtime/write-files';
import { csvBlocks } from '../../../runtime/write-table';
import { asExplained, explainedRows } from '../../explain/handler/explained-rows';
import { decides } from '../../explain/handler/one-row';
import type { Reason } from '../contract';
import { valueText } from '../document';
import { adverseDecision, decidedResult, reasonGiver, requireRealReasons, unknownDirection } from './reasons';
import { partOf } from '../../../core/job';

const BLOCK_ROWS = 2000;

/** The columns that tell whose each row is, spelt as in the file, and the file's decimal mark. */
async function identifiersOf(audit: OpenAudit, inputs: readonly string[]) {
  const { newRows } = audit.settings;
  const own = newRows === undefined ? audit : audit.onFile(newRows);
  const [{ withIndex }, { table, decimal }] = [await own.data(), await dataAsWritten(own)];
  const first = withIndex.columns.find((column) => !inputs.includes(column.name) && isIdentifier(column));
  return { identifier: first && findColumn(table, first.name), decimal };
}

function reasonColumns(reasons: readonly Reason[][], hasCodes: boolean): Column[] {
  return [...countTo(MOST_REASONS)].flatMap((nth) => {
    const column = (suffix: string, textOf: (reason: Reason) => string | undefined) =>
      columnOf(
        `reason_${nth + 1}${suffix}`,
        reasons.map((own) => (own[nth] && textOf(own[nth])) ?? NaN),
      );
    return [
      ...(hasCodes ? [column('_code', ({ code }) => code)] : []),
      column('', ({ text }) => text),
      column('_value', valueText),
    ];
  });
}

export const saveReasons: Handler<'saveReasons'> = async ({ audit, out, force }, request) => {
  if (extname(out).toLowerCase() !== '.csv')
    throw new InputError(`${out}: The reasons are written as a .csv file. Give a name that ends so.`);
  await checkDestinations([{ path: out }], force);
  await requireRealReasons(audit);
  if (!(await decides(audit))) throw new InputError(whyUndecided(await audit.rule()));
  const adverse = await adverseDecision(audit);
  if (adverse === undefined) throw unknownDirection();

  const [opened, all, { output }] = [
    await audit.model(),
    await explainedRows(audit, 'all'),
    await audit.positive(),
  ];
  const inputs = await asExplained(audit, opened.rows);
  const rowAt = (at: number) => (audit.settings.newRows === undefined ? all[at] : -1);
  const { decided } = await judgeOf(audit)(takeRows(inputs, all), rowAt, request.stage('Deciding'));
  const declined = all.filter((_, at) => decided[at] === Number(adverse));
  const undecided = decided.filter((each) => each < 0).length;

  const { reasonsOf, notes } = await reasonGiver(audit, await decidedResult(audit, output!.index, adverse));
  const job = request.stage('Finding reasons');
  const reasons: Reason[][] = [];
  for (let start = 0; start < declined.length; start += BLOCK_ROWS) {
    const block = takeRows(inputs, declined.subarray(start, start + BLOCK_ROWS));
    const [from, to] = [start, start + block.rowCount].map((done) => done / declined.length);
    reasons.push(...(await reasonsOf(block, partOf(job, from, to))));
  }

  const { identifier, decimal } = await identifiersOf(audit, columnNames(opened.rows));
  const hasCodes = audit.settings.reasonCodes?.some(({ code }) => code !== undefined) ?? false;
  const columns = [
    columnOf('row', [...declined]),
    ...(identifier ? [takeColumnRows(identifier, declined)] : []),
    ...reasonColumns(reasons, hasCodes),
  ];
  const content = csvBlocks(
    { rowCount: declined.length, columns },
    undefined,
    decimal,
    request.stage('Writing the file'),
  );
  await writeFiles([{ path: out, content }], force);

  const uncoded = new Set(
    reasons.flat().flatMap(({ code, text }) => (hasCodes && code === undefined ? text : [])),
  );
  return {
    declined: declined.length,
    rows: all.length,
    notes: [
      ...(await audit.data()).notes,
      ...opened.notes,
      ...(await notes()),
      ...(undecided > 0
        ? [`The table leaves out ${counted(undecided, 'row')} without a score or a cut-off.`]
        : []),
      ...(uncoded.size > 0 ? [`These reasons have no code: ${quoteList([...uncoded])}.`] : []),
    ],
  };
};
