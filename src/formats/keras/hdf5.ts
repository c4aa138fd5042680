import { Dataset, File, Group } from 'jsfive';
import { InputError, messageOf } from '../../core/errors';
import { corrupt } from '../booster/validate';
import { NeedsPython } from '../needs-python';
import { withTimeLimit } from '../time-limit';

const MOST_WEIGHTS = 20_000_000;
/** A damaged file can lead the library in circles. */
const ALLOWED_MS = { least: 2000, perByte: 5e-4 };

export interface Weights {
  readonly shape: readonly number[];
  readonly values: ArrayLike<number>;
}

export class Hdf5 {
  private weightsLeft: number;

  private constructor(
    readonly root: Group,
    byteCount: number,
  ) {
    // Keras compresses nothing, so no sound file has more numbers than bytes.
    this.weightsLeft = byteCount;
  }

  /** The library reads on demand and checks little, so all use of the file goes in `use`. */
  static read<Result>(bytes: Uint8Array, use: (file: Hdf5) => Result): Result {
    try {
      return withTimeLimit(ALLOWED_MS.least + ALLOWED_MS.perByte * bytes.length, () =>
        use(new Hdf5(new File(Uint8Array.from(bytes).buffer, ''), bytes.length)),
      );
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw corrupt(`its HDF5 data is cut short or damaged (${messageOf(error)})`);
    }
  }

  group(parent: Group, name: string): Group {
    const group = parent.get(name);
    if (group instanceof Group) return group;
    throw corrupt(`it lacks the weights of "${name}"`);
  }

  weights(parent: Group, name: string): Weights {
    const dataset = parent.get(name);
    if (!(dataset instanceof Dataset)) throw corrupt(`it lacks the weights "${name}"`);
    const { shape, dtype } = dataset;
    const size = shape.reduce((product, length) => product * length, 1);
    if (!((this.weightsLeft -= size) >= 0)) throw corrupt('it describes more weights than it holds');
    if (size > MOST_WEIGHTS)
      throw new NeedsPython(`a Keras layer with over ${MOST_WEIGHTS / 1e6} million weights`);
    if (typeof dtype !== 'string' || !/^[<>](f[48]|i[48])$/.test(dtype))
      throw new NeedsPython('Keras weights that are neither float32 nor float64');
    return { shape, values: dataset.value };
  }
}
