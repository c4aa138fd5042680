import type { Job } from '../../job';
import type { Scale } from '../../model/model';
import type { Table } from '../../table/table';

export interface ExplainerOptions {
  /** What an absent input is drawn from. Without it, trees follow their training covers (path-dependent). */
  readonly background?: Table;
  readonly backgroundWeights?: Float64Array;
  /** The class to explain, for a multiclass model; the first unless given. */
  readonly output?: number;
  readonly seed: number;
  /** Never sample, whatever it costs. A black box that would need to is refused. */
  readonly exact?: boolean;
}

/** Rows with their scores. */
export interface Scored {
  readonly rows: Table;
  readonly scores: Float64Array;
}

export interface ShapValues {
  readonly exact: boolean;
  readonly base: number;
  /** Per row: `base` plus the row's values. */
  readonly outputs: Float64Array;
  /** Row by row, one per model input. */
  readonly values: Float64Array;
  /** Standard errors of `values`, when those are sampled. */
  readonly errors?: Float64Array;
}

export interface Grouping {
  /** Per row, from 0 to `count` − 1. */
  readonly codes: Int32Array;
  readonly count: number;
}

export interface SummaryOptions {
  readonly weights?: Float64Array;
  readonly groupings?: readonly Grouping[];
  readonly meanAbs: boolean;
}

export interface ShapSummary {
  readonly exact: boolean;
  readonly base: number;
  readonly meanAbs?: Float64Array;
  /** Standard errors, like `groupErrors`, where rows and baselines were sampled. */
  readonly meanAbsErrors?: Float64Array;
  /** Per grouping, groups × inputs. A group with no weight has NaN. */
  readonly groupMeans: Float64Array[];
  readonly groupErrors?: Float64Array[];
  readonly rowsUsed: number;
}

export interface ShapInteractions {
  readonly exact: boolean;
  /** The largest standard error of a pair's whole effect or an input's Shapley value, where it is known. */
  readonly largestError?: number;
  readonly base: number;
  /** Rows × inputs × inputs. A pair's effect is halved between its two cells; main effects are on the diagonal. */
  readonly values: Float64Array;
}

/** Shapley values with the model's inputs as players. Tables have one column per input, in order. */
export interface Explainer {
  readonly scale: Scale;
  /** How many background rows each row is compared with. */
  readonly backgroundRows: number;
  values(rows: Table, job?: Job): Promise<ShapValues>;
  summary(rows: Table, options: SummaryOptions, job?: Job): Promise<ShapSummary>;
  interactions(rows: Table, job?: Job): Promise<ShapInteractions>;
}

export interface Background {
  readonly rows: Table;
  /** Per row; they add up to 1. */
  readonly shares: Float64Array;
}
