import * as z from 'zod/mini';
import {
  parquetMetadataAsync,
  parquetSchema,
  type AsyncBuffer,
  type ColumnMetaData,
  type FileMetaData,
  type RowGroup,
  type SchemaTree,
} from 'hyparquet';
import { blaming, Cancelled, InputError, messageOf } from '../../core/errors';
import { ColumnBuilder } from '../table/column-builder';
import { checkBytes, checkShape, MAX_FILE_BYTES } from '../table/limits';
import type { LoadedTable, ReadRequest } from '../table/reading';
import { partitionValues } from './partitions';
import { dictionaryOf, readColumn } from './read-column';

/** A lone file, or one of a folder's parts. */
export interface ParquetPart {
  /** Within the folder, with forward slashes; empty for a lone file. */
  readonly path: string;
  readonly file: AsyncBuffer;
}

type OpenPart = ParquetPart & {
  readonly metadata: FileMetaData;
  readonly schema: SchemaTree;
  readonly start: number;
  readonly end: number;
};

/** Where pandas saves an unnamed index that is not a plain range. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

const columnsOf = ({ children }: SchemaTree) =>
  children.map(({ element }) => element.name).filter((name) => !PANDAS_INDEX.test(name));

function leavesByColumn({ columns }: RowGroup): Map<string, ColumnMetaData[]> {
  const leaves = new Map<string, ColumnMetaData[]>();
  for (const { meta_data: leaf, file_path: elsewhere } of columns) {
    if (!leaf || elsewhere) continue;
    const [name] = leaf.path_in_schema;
    leaves.set(name, [...(leaves.get(name) ?? []), leaf]);
  }
  return leaves;
}

/** hyparquet's own errors all mean that it could not make sense of the bytes. */
function inPart<T>({ path }: ParquetPart, work: () => Promise<T>): Promise<T> {
  const explained = () =>
    work().catch((error: unknown) => {
      if (error instanceof InputError || error instanceof Cancelled) throw error;
      throw new InputError(`This is not a readable Parquet file (${messageOf(error)}).`);
    });
  return path ? blaming(path, explained) : explained();
}

/** Reads footers until the parts hold `rowLimit` rows. */
async function openParts(parts: readonly ParquetPart[], { rowLimit, job }: ReadRequest): Promise<OpenPart[]> {
  const opened: OpenPart[] = [];
  let [rowCount, byteCount] = [0, 0];
  for (const part of parts) {
    if (rowCount === rowLimit) break;
    await inPart(part, async () => {
      const metadata = await parquetMetadataAsync(part.file);
      const start = rowCount;
      for (const group of metadata.row_groups) {
        if (typeof group.num_rows !== 'bigint' || group.num_rows < 0)
          throw new Error('a row group has no size');
        if (rowCount < rowLimit) byteCount += Number(group.total_byte_size);
        rowCount = Math.min(rowCount + Number(group.num_rows), rowLimit);
      }
      const schema = parquetSchema(metadata);
      if (!schema.children.every(({ element }) => typeof element.name === 'string')) {
        throw new Error('a column has no name');
      }
      checkShape(rowCount, columnsOf(schema).length);
      opened.push({ ...part, metadata, schema, start, end: rowCount });
    });
    checkBytes(byteCount, MAX_FILE_BYTES, 'The decompressed data');
    await job.checkpoint();
  }
  return opened;
}

const pandasMetadata = z.object({
  columns: z.array(z.object({ field_name: z.string(), pandas_type: z.string() })),
});

async function pandasCategories(part: OpenPart): Promise<Map<string, string[]>> {
  const { key_value_metadata: extras, row_groups: groups } = part.metadata;
  const saved = pandasMetadata.safeParse(
    JSON.parse(extras?.find(({ key }) => key === 'pandas')?.value ?? 'null'),
  );
  const categories = new Map<string, string[]>();
  for (const { field_name: name, pandas_type: type } of groups.length > 0
    ? (saved.data?.columns ?? [])
    : []) {
    const leaf = type === 'categorical' ? leavesByColumn(groups[0]).get(name)?.[0] : undefined;
    const dictionary = leaf?.type === 'BYTE_ARRAY' && (await dictionaryOf(part, leaf));
    if (dictionary) categories.set(name, dictionary);
  }
  return categories;
}

/** Parts are stacked in order. A column that a part lacks is missing in its rows. */
export async function readParquet(parts: readonly ParquetPart[], request: ReadRequest): Promise<LoadedTable> {
  const opened = await openParts(parts, request);
  const rowCount = opened.at(-1)?.end ?? 0;
  if (rowCount === 0) throw new InputError('The file has column names but no rows of data.');
  const builders = new Map<string, ColumnBuilder>();
  const builderOf = (name: string) => {
    if (!builders.has(name)) {
      checkShape(rowCount, builders.size + 1);
      builders.set(name, new ColumnBuilder(name)).get(name)!.reserve(rowCount, rowCount);
    }
    return builders.get(name)!;
  };

  // Paths are judged together, so that a peek types a partition column as a full read does.
  const partitions = partitionValues(parts.map(({ path }) => path));
  for (const [at, part] of opened.entries()) {
    const names = columnsOf(part.schema);
    let start = part.start;
    for (const group of part.metadata.row_groups) {
      const end = Math.min(start + Number(group.num_rows), part.end);
      const leaves = leavesByColumn(group);
      for (const name of end > start ? names : []) {
        await inPart(part, () => readColumn(part, leaves.get(name) ?? [], start, end, builderOf(name)));
        await request.job.checkpoint();
      }
      request.job.progress(end / rowCount);
      start = end;
    }
    for (const [name, value] of partitions[at]) {
      if (names.includes(name)) continue;
      const builder = builderOf(name);
      for (let row = part.start; row < part.end; row++) builder.append(row, value);
    }
  }
  if (builders.size === 0) throw new InputError('The file has no columns.');
  const columns = [...builders.values()].map((builder) => builder.finishAppending(rowCount));
  return {
    table: { rowCount, columns },
    notes: [],
    categories: await inPart(opened[0], () => pandasCategories(opened[0])),
  };
}
