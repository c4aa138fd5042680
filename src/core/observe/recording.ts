// What the probe records of one Python process. src/runtime/probe holds the other side.
import type { Column } from '../table/table';

/** A copy of a table, array or tensor. An array's columns have empty names. */
export interface Frame {
  readonly rowCount: number;
  /** Ascending: the rows that `columns` hold, where that is only a sample. */
  readonly rows?: Int32Array;
  /** pandas' label for every row. */
  readonly index?: Column;
  readonly columns: readonly Column[];
  /** For a network's batches: more followed these. */
  readonly isCutShort?: boolean;
  readonly isSparse?: boolean;
  readonly isFloat32?: boolean;
}

export interface Site {
  readonly file: string;
  readonly line: number;
}

interface Happening<Kind extends string> {
  readonly kind: Kind;
  /** Orders the events, and identifies each. */
  readonly at: number;
  /** The user's lines that led to the call, innermost first. */
  readonly sites: readonly Site[];
  /** In a kernel: how many cells had been run. */
  readonly execution?: number;
}

export interface TableEvent extends Happening<'table'> {
  /** The function that loaded it. */
  readonly name: string;
  readonly path?: string;
  readonly frame: Frame;
}

/** Frames that are row for row with each other. */
export interface RowsEvent extends Happening<'rows'> {
  readonly how: 'made' | 'merged' | 'narrowed' | 'passed';
  readonly frames: readonly Frame[];
}

export interface SplitEvent extends Happening<'split'> {
  readonly frames: readonly Frame[];
  readonly parts: readonly { readonly positions: Int32Array; readonly frames: readonly Frame[] }[];
}

export interface ResamplingEvent extends Happening<'resampling'> {
  readonly frames: readonly Frame[];
  readonly result: readonly Frame[];
  /** For a sampler that only picks rows. */
  readonly positions?: Int32Array;
}

/** Lists in the script's variables, by which it may have picked rows. */
export interface PositionsEvent extends Happening<'positions'> {
  readonly lists: readonly Int32Array[];
}

/** A model that was only loaded has no inputs. */
export interface FitEvent extends Happening<'fit'> {
  readonly name: string;
  readonly inputs?: Frame;
  readonly label?: Frame;
  readonly classes?: Frame;
  readonly isOutOfFold?: boolean;
}

export interface ScoringEvent extends Happening<'scoring'> {
  readonly fit: number;
  readonly method: string;
  readonly inputs: Frame;
  readonly outputs?: Frame;
  readonly label?: Frame;
}

export interface MetricEvent extends Happening<'metric'> {
  readonly name: string;
  readonly label: Frame;
  readonly outputs: Frame;
}

/** What the script's variables held at its end. */
export interface VariablesEvent extends Happening<'variables'> {
  readonly variables: readonly { readonly name: string; readonly frame: Frame }[];
}

export type RunEvent =
  | TableEvent
  | RowsEvent
  | SplitEvent
  | ResamplingEvent
  | PositionsEvent
  | FitEvent
  | ScoringEvent
  | MetricEvent
  | VariablesEvent;

export interface Recording {
  readonly version: number;
  readonly python: string;
  /** Where the process started, which relative paths start from. */
  readonly folder: string;
  /** The user's own modules, the tables that were read, and the other files of the folder that were. */
  readonly code: readonly string[];
  readonly tables: readonly string[];
  readonly files: readonly string[];
  /** The text of notebook cells, by the file name that their sites have. */
  readonly cells: Readonly<Record<string, string>>;
  readonly faults: readonly string[];
  /** The fits whose models were pickled. */
  readonly savedModels: readonly number[];
  readonly events: readonly RunEvent[];
}

export const eventsOf = <Kind extends RunEvent['kind']>(events: readonly RunEvent[], kind: Kind) =>
  events.filter((event): event is Extract<RunEvent, { kind: Kind }> => event.kind === kind);

export const copiedRows = ({ rows, rowCount }: Frame): number => rows?.length ?? rowCount;

export const siteKey = ({ sites }: RunEvent): string => JSON.stringify(sites);
