import type { Column } from '../table/table';
import { lazyColumnMapper, type CellMap } from './cell-maps';

/**
 * A model's input columns for some rows, each made when it is asked for. Steps hand their work down as `then`, so
 * that it is done once for each category and not for each row.
 */
export type InputColumns = (input: number, then?: CellMap) => Column;

export function columnsFrom(columnAt: (input: number) => Column, mapped = lazyColumnMapper()): InputColumns {
  return (input, then) => (then ? mapped(columnAt(input), then) : columnAt(input));
}

/** The rows that a model is supposed to have learnt from. */
export interface TrainingRows {
  /** Rows of the data file. */
  readonly rows: Int32Array;
  /** Whether they are in the order of training, with any others after them. */
  readonly isOrdered: boolean;
  /** The model may have learnt from only some of them. */
  readonly mayBeFewer: boolean;
  /** It may have learnt from others besides, as after oversampling. */
  readonly mayBeMore: boolean;
  /** For each row of the file: its class's number, or the quantity. */
  readonly target?: Float64Array;
  /** For each row of the file. Absent where none were given. */
  readonly weights?: Float64Array | 'unknown';
  inputsOf(this: void, rows: Int32Array): InputColumns;
}

/** What a record says of supposed training rows. Columns go by their names in the data. */
export type Testimony =
  /** `untested` lists columns that the model reads and that the record could not check exactly; `hidden`, not even roughly. */
  | {
      readonly verdict: 'confirms';
      readonly untested: readonly string[];
      readonly hidden?: readonly string[];
    }
  /** `cause` is a clause. `column` is set where the fault lies with one. */
  | { readonly verdict: 'contradicts'; readonly cause: string; readonly column?: string }
  /** `cause` is a clause on why it cannot tell. `isAmiss` if it does not match the rows, as it might match others. */
  | { readonly verdict: 'silent'; readonly cause?: string; readonly isAmiss?: boolean };

export const SILENT: Testimony = { verdict: 'silent' };

export const silentSince = (cause: string, isAmiss?: boolean): Testimony => ({
  verdict: 'silent',
  cause,
  isAmiss,
});

/** For a record that is tested against exactly the training rows. */
export const ROWS_NOT_REPLAYED = silentSince('the rows that it was fitted on cannot be replayed exactly');

/** Something that a fitted model or transformer recorded of its training, against which a replay can be tested. */
export interface Witness {
  /** How many rows it was fitted on, where it says. */
  readonly rowCount?: number;
  /** Set for a step before the model, which speaks for its own columns alone. */
  readonly isStep?: boolean;
  test(this: void, training: TrainingRows): Testimony;
}

/** The witnesses of a model that was handed something else than the rows as they are. */
export const seeing = (
  witnesses: readonly Witness[] | undefined,
  change: (training: TrainingRows) => TrainingRows,
): Witness[] | undefined =>
  witnesses?.map((witness) => ({ ...witness, test: (training) => witness.test(change(training)) }));

/** The witnesses of a model with a step in front of it. */
export const behindStep = (
  witnesses: readonly Witness[] | undefined,
  step: (inputs: InputColumns, rowCount: number) => InputColumns,
): Witness[] | undefined =>
  seeing(witnesses, (training) => ({
    ...training,
    inputsOf: (rows) => step(training.inputsOf(rows), rows.length),
  }));

/** For records that a sound replay may fail to match. */
export const confirmingOnly = (witnesses: readonly Witness[] | undefined): Witness[] | undefined =>
  witnesses?.map(({ isStep, test }) => ({
    isStep,
    test(training) {
      const testimony = test(training);
      return testimony.verdict === 'contradicts'
        ? silentSince('its record does not match them, which for this kind of model proves nothing', true)
        : testimony;
    },
  }));

/** The same witness, which also knows how many rows there were. */
export const fittedOn = (rowCount: number | undefined, witness: Witness): Witness => ({
  ...witness,
  rowCount,
  test(training) {
    const { rows, mayBeFewer, mayBeMore } = training;
    const isOff =
      rowCount !== undefined &&
      rowCount !== rows.length &&
      !(rowCount < rows.length ? mayBeFewer : mayBeMore);
    return isOff
      ? {
          verdict: 'contradicts',
          cause: `it was trained on ${rowCount.toLocaleString('en-US')} rows, not ${rows.length.toLocaleString('en-US')}`,
        }
      : witness.test(training);
  },
});
