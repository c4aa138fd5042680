import { basename } from 'node:path';
import { InputError } from '../../core/errors';
import { replay, type Replayed } from '../../core/prepare/replay';
import { replayOnFile } from '../../core/prepare/lost-rows';
import { withMerges, withoutMatches } from '../../core/prepare/merge';
import { joinTables } from '../../core/table/join';
import { findColumn, type Table } from '../../core/table/table';
import type { ReadOptions } from '../../formats/table/options';
import type { Audit } from '../../protocol/audit';
import { dataFiles } from '../../protocol/audit-files';
import { loadTable } from '../../runtime/load-table';
import type { Request } from '../request';

export interface Data {
  /** Every row of the data file, with any joined or merged columns. */
  readonly table: Table;
  /** The same with a saved pandas index in front, and each merge's matches, for the models and scripts that use them. */
  readonly withIndex: Table;
  /** Columns that came from the second file. */
  readonly joined: readonly string[];
  /** The script's preparation, replayed row for row with this file. */
  readonly replayed?: Replayed;
  /** Whether this is the file that the script trains on. */
  readonly isTrainingFile: boolean;
  readonly notes: readonly string[];
}

export const readOptionsOf = ({ data, read, training }: Audit): ReadOptions => ({
  ...(training?.data === data && training.read),
  ...read,
});

export function openTable(path: string, read: ReadOptions = {}, request: Request) {
  const compute = async () => {
    const { index, ...loaded } = await loadTable(path, read, request.stage(`Reading ${basename(path)}`));
    const { table } = loaded;
    return { ...loaded, withIndex: index ? { ...table, columns: [index, ...table.columns] } : table };
  };
  return request.cache.get({ key: ['table', read], files: [path], compute }, request.job);
}

async function joinSecondFile(table: Table, join: NonNullable<Audit['join']>, request: Request) {
  const second = await openTable(join.data, join.read, request);
  const joined = joinTables(table, second.table, { left: join.on, right: join.to ?? join.on });
  if (joined.unmatched === table.rowCount) {
    throw new InputError(`${join.data}: No row matches the data on "${join.on}".`);
  }
  const unmatched = `${joined.unmatched} rows have no match in ${basename(join.data)}, so its columns are missing there.`;
  return {
    columns: joined.table.columns.filter(({ name }) => !findColumn(table, name)),
    notes: [...second.notes, ...(joined.unmatched > 0 ? [unmatched] : [])],
  };
}

/** The table with the columns that the script merges in, and those by which the replay knows each match. */
export async function asMerged(table: Table, { training }: Audit, request: Request): Promise<Table> {
  if (!training?.recipe || !training.merged) return table;
  const seconds = await Promise.all(training.merged.map(({ data, read }) => openTable(data, read, request)));
  return withMerges(
    training.recipe,
    table,
    seconds.map(({ withIndex }) => withIndex),
  );
}

export function openData(audit: Audit, request: Request): Promise<Data> {
  const { data, join, training } = audit;
  const isTrainingFile = training?.data === data;
  const read = readOptionsOf(audit);
  const compute = async (): Promise<Data> => {
    const own = await openTable(data, read, request);
    const second = join && (await joinSecondFile(own.table, join, request));
    const merged = await asMerged(own.withIndex, audit, request);
    const joined = second?.columns.filter(({ name }) => !findColumn(merged, name)) ?? [];
    const withIndex = { ...merged, columns: [...merged.columns, ...joined] };
    const added = withoutMatches(withIndex).columns.slice(own.withIndex.columns.length);
    const replayed = !training?.recipe
      ? undefined
      : isTrainingFile
        ? replayOnFile(training.recipe, withIndex, own.lostRows)
        : replay(
            training.recipe,
            await asMerged(
              (await openTable(training.data, training.read, request)).withIndex,
              audit,
              request,
            ),
            withIndex,
          );
    const filtered = isTrainingFile || !replayed?.rows ? 0 : withIndex.rowCount - replayed.rows.length;
    const leftOut = `The filters of the training script leave out ${filtered} of the rows of ${basename(data)}.`;
    return {
      table: { ...own.table, columns: [...own.table.columns, ...added] },
      withIndex,
      joined: joined.map(({ name }) => name),
      replayed,
      isTrainingFile,
      notes: [...own.notes, ...(second?.notes ?? []), ...(filtered > 0 ? [leftOut] : [])],
    };
  };
  return request.cache.get(
    { key: ['data', read, join, training], files: dataFiles(audit), compute },
    request.job,
  );
}
