import { corrupt } from '../booster/validate';

const MULTIPLIER = 0x4906ba494954cb65n;

/** A key folds in each part as M × (key + M × part), which makes it a sum of parts times powers of M. */
function factorsFor(partCount: number) {
  let power = MULTIPLIER;
  const factors = Array.from(
    { length: partCount },
    () => (power = BigInt.asUintN(64, power * MULTIPLIER)),
  ).reverse();
  return {
    highFactors: Int32Array.from(factors, (factor) => Number(factor >> 32n)),
    lowFactors: Float64Array.from(factors, (factor) => Number(BigInt.asUintN(32, factor))),
  };
}

const knownFactors: (ReturnType<typeof factorsFor> | undefined)[] = [];

/** What was counted in training for each category, or for each combination of categories and split outcomes. */
export class Counts {
  /** The halves of the keys, which ascend. BigInt arithmetic would take ten times as long. */
  private readonly highs: Uint32Array;
  private readonly lows: Uint32Array;
  /** Where the keys with each value of the leading bits start. */
  private readonly starts: Int32Array;
  private readonly shift: number;
  /** For each key, in that order. */
  readonly rows: readonly (readonly number[])[];

  /** `rowCount` is the denominator of statistics that only count. */
  constructor(
    entries: readonly (readonly [key: bigint, counts: readonly number[]])[],
    readonly rowCount: number,
  ) {
    const sorted = entries.toSorted(([a], [b]) => (a < b ? -1 : Number(a > b)));
    this.highs = Uint32Array.from(sorted, ([key]) => Number(key >> 32n));
    this.lows = Uint32Array.from(sorted, ([key]) => Number(BigInt.asUintN(32, key)));
    this.shift = Math.min(31, Math.clz32(sorted.length) - 1);
    this.starts = new Int32Array(2 ** (32 - this.shift) + 1);
    for (const high of this.highs) this.starts[(high >>> this.shift) + 1]++;
    for (let at = 1; at < this.starts.length; at++) this.starts[at] += this.starts[at - 1];
    this.rows = sorted.map(([, counts]) => counts);
  }

  /** From the JSON format, where each key is followed by its counts. */
  static ofList(flat: readonly unknown[], stride: number, rowCount: number): Counts {
    const entries = Array.from({ length: Math.ceil(flat.length / stride) }, (_, at) => {
      const [key, ...values] = flat.slice(at * stride, (at + 1) * stride);
      if (
        typeof key !== 'string' ||
        !/^\d{1,20}$/.test(key) ||
        !values.every((each) => typeof each === 'number')
      )
        throw corrupt('its category counts are damaged');
      return [BigInt(key), values] as const;
    });
    return new Counts(entries, rowCount);
  }

  /** The place in `rows` of each of `people`, or -1. A part holds category hashes, or 0 and 1 for a split. */
  placesOf(parts: readonly Float64Array[], people: Int32Array): Int32Array {
    const { highs, lows, starts, shift } = this;
    const places = new Int32Array(people.length);
    const { highFactors, lowFactors } = (knownFactors[parts.length] ??= factorsFor(parts.length));
    for (let row = 0; row < places.length; row++) {
      let high = 0;
      let low = 0;
      let rough = 0;
      for (let at = 0; at < parts.length; at++) {
        const part = parts[at][people[row]] | 0;
        high = (high + Math.imul(highFactors[at], part)) | 0;
        low = (low + Math.imul(lowFactors[at], part)) | 0;
        rough += lowFactors[at] * part;
      }
      // The rounded sum, less its exact low half, leaves no doubt about the carry.
      low >>>= 0;
      high = (high + Math.floor((rough - low) / 2 ** 32 + 0.5)) >>> 0;
      let from = starts[high >>> shift];
      let to = starts[(high >>> shift) + 1];
      places[row] = -1;
      while (from < to) {
        const middle = (from + to) >>> 1;
        const lead = highs[middle] - high || lows[middle] - low;
        if (lead === 0) places[row] = middle;
        if (lead > 0) to = middle;
        else from = lead === 0 ? to : middle + 1;
      }
    }
    return places;
  }

  placeOf(part: number): number {
    return this.placesOf([Float64Array.of(part)], Int32Array.of(0))[0];
  }
}
