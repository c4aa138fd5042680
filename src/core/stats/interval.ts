export interface Interval {
  readonly low: number;
  readonly high: number;
}

export interface Estimate extends Interval {
  readonly value: number;
}

/** A figure with its 95% interval, or the reason why there is none. Never 0 in place of "unknown". */
export type Rate = Estimate | { readonly value: null; readonly reason: string };

/** Not a literal, since V8 would see that its first objects last, and put the next million among the old ones. */
class Limits implements Estimate {
  constructor(
    readonly value: number,
    readonly low: number,
    readonly high: number,
  ) {}
}

/** Wilson's score interval for a share of `size` independent trials. */
export function wilson(value: number, size: number, z: number): Estimate {
  const spread = (z * z) / size;
  const centre = (value + spread / 2) / (1 + spread);
  const half = Math.sqrt(spread * (value * (1 - value) + spread / 4)) / (1 + spread);
  return new Limits(value, value === 0 ? 0 : centre - half, value === 1 ? 1 : centre + half);
}

const margin = (ofA: number, ofB: number, correlation: number) =>
  Math.sqrt(Math.max(0, ofA * ofA + ofB * ofB - 2 * correlation * ofA * ofB));

/** `a − b`, from the two estimates' own intervals and the correlation of their errors (Newcombe, 1998, method 10). */
export function differenceOf(a: Estimate, b: Estimate, correlation = 0): Estimate {
  const value = a.value - b.value;
  return {
    value,
    low: value - margin(a.value - a.low, b.high - b.value, correlation),
    high: value + margin(a.high - a.value, b.value - b.low, correlation),
  };
}

/** The lower limit of `a ÷ b` for non-negative estimates (Donner and Zou, 2012). */
export function ratioLowerLimit(a: Estimate, b: Estimate, correlation = 0): number {
  const product = a.value * b.value - correlation * (a.value - a.low) * (b.high - b.value);
  const numerator = a.low * (2 * a.value - a.low);
  if (numerator <= 0) return 0;
  return numerator / (product + Math.sqrt(product * product - numerator * b.high * (2 * b.value - b.high)));
}
