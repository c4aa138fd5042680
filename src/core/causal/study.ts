import type { Table } from '../table/table';

/** The people whose treatment and outcome are known, one to a row. */
export interface Study {
  readonly controls: Table;
  readonly treatment: Variable;
  readonly outcome: Variable;
  /** Sample weights, all positive, with a mean of 1. */
  readonly weights: Float64Array;
  readonly seed: number;
}

export interface Variable {
  readonly values: Float64Array;
  /** Whether the values are just 0 and 1. */
  readonly isBinary: boolean;
}

/** Fewer rows than this, in all or on one side of a binary treatment, give no trustworthy interval. */
export const LEAST_ROWS = 50;
export const LEAST_IN_ARM = 10;

export const residuals = (values: Float64Array, predicted: Float64Array): Float64Array =>
  values.map((value, row) => value - predicted[row]);
