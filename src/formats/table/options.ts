export type DataFormat = 'csv' | 'jsonl' | 'parquet' | 'xlsx' | 'sqlite';

const FORMAT_OF_EXTENSION = new Map<string, DataFormat>([
  ['csv', 'csv'],
  ['csv.gz', 'csv'],
  ['csv.zip', 'csv'],
  ['tsv', 'csv'],
  ['tsv.gz', 'csv'],
  ['jsonl', 'jsonl'],
  ['jsonl.gz', 'jsonl'],
  ['json', 'jsonl'],
  ['json.gz', 'jsonl'],
  ['ndjson', 'jsonl'],
  ['ndjson.gz', 'jsonl'],
  ['parquet', 'parquet'],
  ['pq', 'parquet'],
  ['xlsx', 'xlsx'],
  ['xlsm', 'xlsx'],
  ['db', 'sqlite'],
  ['sqlite', 'sqlite'],
  ['sqlite3', 'sqlite'],
]);

/** The endings, without the first dot, by which a file is recognised as data. */
export const DATA_EXTENSIONS: readonly string[] = [...FORMAT_OF_EXTENSION.keys()];

export function formatOfName(name: string): DataFormat | undefined {
  const extension = DATA_EXTENSIONS.find((ending) => name.toLowerCase().endsWith(`.${ending}`));
  return extension === undefined ? undefined : FORMAT_OF_EXTENSION.get(extension);
}

export type DecimalMark = '.' | ',';

/** Each overrides what would otherwise be worked out from the file. */
export interface ReadOptions {
  separator?: string;
  decimal?: DecimalMark;
  /** Column names, in place of the header's or for a file without one. */
  names?: readonly string[];
  header?: boolean;
  /** A workbook's sheet, or a database's table. */
  sheet?: string;
  /** Lines to skip at the top, blank ones included. */
  skipRows?: number;
  /** Columns to leave as text, whatever they hold. */
  text?: readonly string[];
  /** Columns that may be left out. Delimited files and sheets then do not parse them. */
  unneeded?: readonly string[];
  /** The name of one of Python's codecs; UTF-8 unless given. */
  encoding?: string;
}
