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
}

export function* featureBlocks(
  { rows: all, inputsOf }: TrainingRows,
  features: readonly Feature[],
  mostCells = Infinity,
): Generator<Block> {
  const blockRows = Math.min(MOST_BLOCK_ROWS, Math.ceil(mostCells / features.length));
  for (let start = 0; start < all.length; start += blockRows) {
    const rows = all.subarray(start, start + blockRows);
    const [inputs, known] = [inputsOf(rows), new Array<Float64Array | undefined>(features.length)];
    const encoded = ({ input, encode = requireNumber }: Feature) =>
      (inputs(input, encode) as NumericColumn).values;
    yield { start, rows, values: (feature) => (known[feature] ??= encoded(features[feature])) };
  }
}

/** The name in the data of the column behind each feature. */
export function columnsBehind({ inputsOf }: TrainingRows, features: readonly Feature[]): string[] {
  const inputs = inputsOf(new Int32Array());
  return features.map(({ input }) => inputs(input).name);
}

export const unmixed = (count: number): Feature[] => Array.from({ length: count }, (_, input) => ({ input }));
