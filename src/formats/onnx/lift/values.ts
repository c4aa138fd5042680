import type { Feature, ModelInput, Structure } from '../../../core/model/model';
import type { Cell } from '../../../core/table/table';

/** What the graph reveals about an input while it is traced. */
export type Findings = { -readonly [Key in keyof ModelInput]: ModelInput[Key] } & {
  /** An encoder listed its categories. Without one, they are only an imputer's marker. */
  encoded?: boolean;
};

/** One element of a row, computed from a single input. */
export interface Term {
  readonly input: number;
  readonly value: (cell: Cell) => Cell;
  readonly float32: boolean;
  /** It is the input's own number, rounded to float32 at most. */
  readonly untouched?: boolean;
  /** Present while it is still in the input's units, so that categories and statistics describe the input. */
  readonly findings?: Findings;
  /** Present when it is `(source - offset) * factor`. */
  readonly scaled?: { readonly source: Term; readonly offset: number; readonly factor: number };
  /** Operations per evaluation. */
  readonly cost: number;
}

export interface Terms {
  readonly kind: 'terms';
  /** The dimensions of one row. */
  readonly shape: readonly number[];
  readonly terms: readonly Term[];
}

export interface Constant {
  readonly kind: 'constant';
  readonly cells: readonly Cell[];
}

/** A predictor's output, and what has been done to it since. */
export interface Head extends Pick<Structure, 'features' | 'predictor'> {
  readonly kind: 'head';
  readonly transform: 'NONE' | 'LOGISTIC' | 'NORMALIZED_LOGISTIC' | 'SOFTMAX' | 'EXP';
}

/** A value of the graph. Undefined where it cannot be written in these forms. */
export type Traced = Terms | Constant | Head | undefined;

export const featureOf = ({ input, value, untouched }: Term): Feature => ({
  input,
  encode: untouched ? undefined : (cell) => Number(value(cell)),
});
