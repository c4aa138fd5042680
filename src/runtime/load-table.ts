import { readFile, stat } from 'node:fs/promises';
import { blaming, InputError } from '../core/errors';
import { UNWATCHED, type Job } from '../core/job';
import type { Table } from '../core/table/table';
import { csvRowAtLine, readCsv } from '../formats/csv/read-csv';
import { jsonlRowAtLine, readJsonl } from '../formats/jsonl/read-jsonl';
import { checkBytes, MAX_FILE_BYTES, MAX_WORKBOOK_BYTES } from '../formats/table/limits';
import { formatOfName, type DataFormat, type ReadOptions } from '../formats/table/options';
import type { LoadedTable, ReadRequest } from '../formats/table/reading';
import { fileState } from './files';
import { textSource } from './text-source';

export function loadTable(
  path: string,
  options: ReadOptions = {},
  job: Job = UNWATCHED,
): Promise<LoadedTable> {
  return read(path, { options, rowLimit: Infinity, job });
}

/** The first rows only, with the columns that a script would see: a saved index is still among them. */
export async function peekTable(
  path: string,
  options: ReadOptions = {},
  rowLimit = 1000,
): Promise<Table & Pick<LoadedTable, 'spellings' | 'categories'>> {
  const { table, index, spellings, categories } = await read(path, { options, rowLimit, job: UNWATCHED });
  return { ...table, columns: index ? [index, ...table.columns] : table.columns, spellings, categories };
}

/** The table row shown on a line of a text file, both from 0. Undefined where the line holds no data. */
export function rowAtLine(path: string, options: ReadOptions, line: number): Promise<number | undefined> {
  return withFile(path, async (format, size) => {
    const source = textSource(path, size, options.encoding);
    if (format === 'jsonl') return jsonlRowAtLine(source, options, line);
    return format === 'csv' ? csvRowAtLine(source, options, line) : undefined;
  });
}

function read(path: string, request: ReadRequest): Promise<LoadedTable> {
  return withFile(path, async (format, size) => {
    if (request.rowLimit === Infinity) checkBytes(size, MAX_FILE_BYTES, 'The file');
    if (format === 'parquet') {
      const { parquetParts } = await import('./parquet-parts');
      const { readParquet } = await import('../formats/parquet/read-parquet');
      return readParquet(await parquetParts(path), request);
    }
    if (format === 'sqlite') {
      checkBytes(size, MAX_WORKBOOK_BYTES, 'The database');
      if ((await fileState(`${path}-wal`))?.bytes)
        throw new InputError(
          'The database has changes in its write-ahead log. Close the program that writes it.',
        );
      const { readSqlite } = await import('../formats/sqlite/read-sqlite');
      return readSqlite(await readFile(path), request);
    }
    if (format === 'xlsx') {
      checkBytes(size, MAX_WORKBOOK_BYTES, 'The workbook');
      const { readXlsx } = await import('../formats/xlsx/read-xlsx');
      return readXlsx(await readFile(path), request);
    }
    return (format === 'csv' ? readCsv : readJsonl)(
      textSource(path, size, request.options.encoding),
      request,
    );
  });
}

const UNREAD_FORMATS = /\.(xls|xlsb|ods|bz2|xz|zst|feather|arrow|orc|avro|dta|sav|pkl|npy|npz|h5)$/i;

function withFile<T>(path: string, work: (format: DataFormat, size: number) => Promise<T>): Promise<T> {
  return blaming(path, async () => {
    try {
      const stats = await stat(path);
      if (stats.isDirectory()) return await work('parquet', 0);
      if (!stats.isFile()) throw new InputError('This is not a regular file. Save the data to one first.');
      if (stats.size === 0) throw new InputError('The file is empty.');
      if (UNREAD_FORMATS.test(path)) {
        throw new InputError('This format is not read. Save the data as CSV, Parquet, JSON Lines or xlsx.');
      }
      // Delimited text goes by many names: .txt, .data, .test.
      return await work(formatOfName(path) ?? 'csv', stats.size);
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (!syscall) throw error;
      throw new InputError(
        code === 'ENOENT' ? 'There is no such file.' : `The file cannot be read (${code}).`,
      );
    }
  });
}
