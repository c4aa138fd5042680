import type { Column, Table } from '../table/table';
import type { Feed } from './feed';
import type { Task } from './outputs';

/** One model of a run, and the people that it decided on. Arrays of outputs run parallel to `audited`. */
export interface Observed {
  /** The model's class. */
  readonly name: string;
  /** Where the people came from: "applicants.csv". */
  readonly origin: string;
  readonly table: Table;
  /** Ascending, as is `audited`: the people who were trained on or audited. */
  readonly kept: Int32Array;
  readonly audited: Int32Array;
  readonly sample: 'held-out' | 'trained-on' | 'unknown';
  /** Where they were scored: "line 40 of train.py". */
  readonly scoredAt: string;
  /** For each column that is not known of every audited row: of how many it is not. */
  readonly doubts: readonly { readonly column: string; readonly rows: number }[];
  readonly task: Task;
  readonly label?: string;
  /** The label as the model learnt it, for every row of `table`, where the run recoded it. */
  readonly labelAsTrained?: Column;
  /** The model's classes in order, in the label's words. */
  readonly classes?: Column;
  readonly feed?: Feed;
  readonly scores?: Float64Array;
  readonly areMargins?: boolean;
  /** Each row's class, and where that was seen: "reach f1_score on line 41 of train.py". */
  readonly decisions?: { readonly classes: Int32Array; readonly source: string; readonly isDefault: boolean };
  /** Why no decisions are known, where the run made several sets. */
  readonly whyUndecided?: string;
  readonly notes: readonly string[];
}
