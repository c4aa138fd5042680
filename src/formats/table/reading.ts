import type { Job } from '../../core/job';
import type { Column, Table } from '../../core/table/table';
import type { DecimalMark, ReadOptions } from './options';

export interface ReadRequest {
  readonly options: ReadOptions;
  /** Reading stops after this many rows. */
  readonly rowLimit: number;
  readonly job: Job;
}

export interface LoadedTable {
  readonly table: Table;
  /** One sentence for each guess made or thing left out. */
  readonly notes: string[];
  /** Whether empty rows, totals or footnotes were left out, which pandas would have counted as rows. */
  readonly lostRows?: boolean;
  /** The mark that the file's decimals have, where that is known. */
  readonly decimal?: DecimalMark;
  /** For each column of numbers in a text file: its marks for a gap, and one number that is not plainly spelt, if it has any. */
  readonly spellings?: ReadonlyMap<string, readonly string[]>;
  /** The order of each categorical column's levels, unused ones included, where the file keeps one. */
  readonly categories?: ReadonlyMap<string, readonly string[]>;
  /** The row numbers that pandas or R saved as a first column. They are not in `table`. */
  readonly index?: Column;
}

export interface TextChunk {
  readonly text: string;
  /** How much of the file has been read with this chunk, from 0 to 1. */
  readonly share: number;
}

/** Each call reads from the start. The last line ends in a line break, and no chunk splits a CRLF. */
export type TextSource = () => AsyncIterable<TextChunk>;
