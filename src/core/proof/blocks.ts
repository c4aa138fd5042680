import { indicatorOf, type Indicator } from '../model/cell-maps';
import { requireNumber } from '../model/features';
import type { Feature } from '../model/model';
import type { TrainingRows } from '../model/witness';
import type { NumericColumn } from '../table/table';

/** Bounds the memory that a block's features take. */
const MOST_BLOCK_ROWS = 32_768;

export interface Block {
  /** Its first row's place among the training rows. */
  readonly start: number;
  readonly rows: Int32Array;
  values(this: void, feature: number): Float64Array;
  /** Set for a one-hot feature that is 0 in the other rows. It saves writing out the values. */
  sparse(this: void, feature: number): Indicator | undefined;
}

function blockOf(
  { inputsOf }: TrainingRows,
  features: readonly Feature[],
  start: number,
  rows: Int32Array,
): Block {
  const [inputs, known] = [inputsOf(rows), new Array<NumericColumn | undefined>(features.length)];
  const columnOf = (feature: number) => {
    const { input, encode = requireNumber } = features[feature];
    return (known[feature] ??= inputs(input, encode) as NumericColumn);
  };
  return {
    start,
    rows,
    values: (feature) => columnOf(feature).values,
    sparse(feature) {
      const indicator = indicatorOf(columnOf(feature));
      return indicator?.off === 0 ? indicator : undefined;
    },
  };
}

/** `mostCells` bounds the values of the features that are not sparse. */
export function* featureBlocks(
  training: TrainingRows,
  features: readonly Feature[],
  mostCells?: number,
): Generator<Block> {
  const all = training.rows;
  let blockRows = MOST_BLOCK_ROWS;
  if (mostCells && features.length * blockRows > mostCells) {
    const { sparse } = blockOf(training, features, 0, all.subarray(0, 1));
    const denseCount = features.filter((_, feature) => !sparse(feature)).length;
    blockRows = Math.min(blockRows, Math.ceil(mostCells / denseCount));
  }
  for (let start = 0; start < all.length; start += blockRows)
    yield blockOf(training, features, start, all.subarray(start, start + blockRows));
}

/** The name in the data of the column behind each feature. */
export function columnsBehind({ inputsOf }: TrainingRows, features: readonly Feature[]): string[] {
  const inputs = inputsOf(new Int32Array());
  return features.map(({ input }) => inputs(input).name);
}

export const unmixed = (count: number): Feature[] => Array.from({ length: count }, (_, input) => ({ input }));
