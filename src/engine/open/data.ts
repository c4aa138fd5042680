import { basename } from 'node:path';
import { InputError } from '../../core/errors';
import { replay, type Replayed } from '../../core/prepare/replay';
import { replayOnFile } from '../../core/prepare/lost-rows';
import { withMerges, withoutMatches } from '../../core/prepare/merge';
import { joinTables } from '../../core/table/join';
import { findColumn, type Table } from '../../core/table/table';
import type { ReadOptions } from '../../formats/table/options';
import type { Audit } from '../../protocol/audit';
import type { Feed } from '../../core/observe/feed';
import type { Observed } from '../../core/observe/observed';
import { isObserved, observedFileOf } from '../../protocol/audit-files';
import { observedModel, outputColumns } from './observed';
import type { Request } from '../request';
import type { OpenAudit } from './audit';
import { rowsOfQuery } from './held-out-query';
import { prove, type Proof, type Trial } from './proof';
import { plainReading } from './script-reading';
import { holdsAmounts } from './predictions';
import { amountsIn } from '../../formats/table/amounts';
import { cachedTable } from './table';
import { bindToData } from './model-file';

export interface Data {
  /** Every row of the data file, with any joined or merged columns. */
  readonly table: Table;
  /** The same with a saved pandas index in front, and each merge's matches, for the models and scripts that use them. */
  readonly withIndex: Table;
  /** Columns that came from the second file. */
  readonly joined: readonly string[];
  /** The script's preparation, replayed row for row with this file. */
  readonly replayed?: Replayed;
  /** How the script was read, and what the model says of that. */
  readonly proof?: Omit<Proof, 'replayed'>;
  /** For the people of a watched run: what was seen. */
  readonly observed?: Observed;
  /** How that run fed its model, on whichever file. */
  readonly feed?: Feed;
  /** Whether this is the file that the script trains on. */
  readonly isTrainingFile: boolean;
  /** Ascending: the rows that the script keeps after its filters. Absent when all are kept. */
  readonly kept?: Int32Array;
  /** The rows that the user holds out. */
  readonly stated?: Int32Array;
  readonly notes: readonly string[];
}

type Tables = Pick<Data, 'table' | 'withIndex' | 'joined'>;

export const readOptionsOf = ({ data, read, training, unneeded }: Audit): ReadOptions => ({
  ...(training?.data === data && training.read),
  ...read,
  ...(unneeded && { unneeded }),
});

async function joinSecondFile(table: Table, join: NonNullable<Audit['join']>, request: Request) {
  const second = await cachedTable(join.data, join.read, request);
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
  const seconds = await Promise.all(
    training.merged.map(({ data, read }) => cachedTable(data, read, request)),
  );
  return withMerges(
    training.recipe,
    table,
    seconds.map(({ withIndex }) => withIndex),
  );
}

/** Replays the script on its own file, in the way that the model confirms, and then on `own` if that is another. */
async function replayScript(audit: OpenAudit, own: Tables, lostRows?: boolean) {
  const { spec, request } = audit;
  const { training } = spec;
  if (!training?.recipe || observedFileOf(spec)) return {};
  const { recipe } = training;
  const isOwn = training.data === spec.data;
  const read = isOwn ? readOptionsOf(spec) : training.read;
  const file = isOwn ? { ...own, lostRows } : await cachedTable(training.data, read, request);
  const source = isOwn
    ? own
    : { table: file.table, withIndex: await asMerged(file.withIndex, spec, request), joined: [] };
  const trial: Trial = {
    audit,
    replay: (reading) => replayOnFile(recipe, source.withIndex, file.lostRows, reading),
    bind: (model, replayed) =>
      bindToData(model, { ...spec, label: training.label ?? undefined }, { ...source, replayed }),
  };
  const { replayed, ...proof } = await prove(trial, await plainReading(audit, read));
  return {
    proof,
    replayed: isOwn ? replayed : replay(recipe, source.withIndex, own.withIndex, proof.reading),
  };
}

/** Rows that the user holds out are kept even where we took the script's choice of training rows for cleaning. */
function keptRows(replayed: Replayed | undefined, stated: Int32Array | undefined, rowCount: number) {
  const rows =
    replayed && (stated ? Int32Array.from(new Set([...replayed.rows, ...stated])).sort() : replayed.rows);
  if (rows?.length === 0) throw new InputError("The script's filters leave no rows of the data.");
  return rows && rows.length < rowCount ? rows : undefined;
}

/** Saved outputs such as `62.5%` or `$62,500` are numbers to an audit, though not to a model or a script. */
function withAmounts(table: Table, { score, prediction, label }: Audit): Table {
  const named = (name?: string) => (name === undefined ? undefined : findColumn(table, name));
  const [scores, others] = [named(score), [prediction, label].map(named)];
  const columns = table.columns.map((column) => {
    const amounts = column === scores || others.includes(column) ? amountsIn(column) : column;
    return column === scores || (amounts !== column && holdsAmounts(amounts)) ? amounts : column;
  });
  return { ...table, columns };
}

function withComputedLabel(table: Table, { training }: Audit, replayed?: Replayed): Table {
  if (!training?.isLabelComputed || !replayed?.label) return table;
  const others = table.columns.filter(({ name }) => name !== training.label);
  return { ...table, columns: [...others, { ...replayed.label, name: training.label! }] };
}

export async function readData(audit: OpenAudit): Promise<Data> {
  const { spec, request } = audit;
  const { data, join, training, heldOut } = spec;
  const isTrainingFile = training?.data === data;
  const own = await cachedTable(data, readOptionsOf(spec), request);
  const second = join && (await joinSecondFile(own.table, join, request));
  const merged = await asMerged(own.withIndex, spec, request);
  const joined = second?.columns.filter(({ name }) => !findColumn(merged, name)) ?? [];
  const seen = await observedModel(audit);
  const observed = isObserved(spec) ? seen : undefined;
  const outputs = observed ? outputColumns(observed, spec) : [];
  const withIndex = { ...merged, columns: [...merged.columns, ...joined, ...outputs] };
  const added = withoutMatches(withIndex).columns.slice(own.withIndex.columns.length);
  const table = withAmounts({ ...own.table, columns: [...own.table.columns, ...added] }, spec);
  const tables = { table, withIndex, joined: joined.map(({ name }) => name) };
  const { replayed, proof } = await replayScript(audit, tables, own.lostRows);
  const asked = heldOut === undefined ? undefined : await rowsOfQuery(heldOut, withIndex);
  const stated = asked && (replayed?.cleaned(asked) ?? asked);
  const used = observed && observed.kept.length < table.rowCount ? observed.kept : undefined;
  const kept = used ?? keptRows(replayed, stated, withIndex.rowCount);
  const filtered = isTrainingFile || observed || !kept ? 0 : withIndex.rowCount - kept.length;
  const leftOut = `The filters of the training script leave out ${filtered} of the rows of ${basename(data)}.`;
  return {
    ...tables,
    table: withComputedLabel(table, spec, replayed),
    replayed,
    proof,
    observed,
    feed: seen?.feed,
    isTrainingFile,
    kept,
    stated,
    notes: [...own.notes, ...(second?.notes ?? []), ...(filtered > 0 ? [leftOut] : [])],
  };
}
