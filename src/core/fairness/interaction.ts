import { clamp } from '../stats/clamp';
import { sumOf } from '../stats/sums';
import { pValue, type Reading } from './comparison';

/** A group of an intersection that fares otherwise than its parts predict. */
export interface Surprise {
  readonly group: number;
  readonly rate: number;
  /** The nearest that its parts come to that, on any scale. */
  readonly expected: number;
}

/** A scale on which the parts' effects may add up. `information` is one person's weight there. */
interface Scale {
  to(this: void, value: number): number;
  from(this: void, scaled: number): number;
  information(this: void, value: number): number;
}

const PLAIN: Scale = { to: (value) => value, from: (scaled) => scaled, information: () => 1 };
const LOG_ODDS: Scale = {
  to: (share) => Math.log(share / (1 - share)),
  from: (odds) => 1 / (1 + Math.exp(-odds)),
  information: (share) => share * (1 - share),
};

interface Cell {
  readonly group: number;
  readonly reading: Reading;
  /** Its group in each grouping that has one column fewer. */
  readonly parts: readonly number[];
}

const FEWEST_PEOPLE = 5;
/** The parts' effects fit any three cells exactly. */
const FEWEST_CELLS = 4;
/** Each takes a fit of its own. */
const MOST_TRIED = 12;
/**
 * A majority is not held to what a few minorities predict of it. The same departure shows in the smallest group
 * involved, whose prediction always has a third of its own evidence.
 */
const LEAST_SUPPORT = 0.2;
const MOST_SWEEPS = 500;
const SETTLED = 1e-5;

function cellsOf(readings: readonly (Reading | undefined)[], values: readonly (readonly string[])[]): Cell[] {
  const codes = new Map<string, number>();
  const codeOf = (key: string) => codes.get(key) ?? codes.set(key, codes.size).size - 1;
  return readings.flatMap((reading, group) => {
    if (!reading || reading.size < FEWEST_PEOPLE) return [];
    const own = values[group];
    const parts = own.map((_, left) => codeOf(JSON.stringify([left, own.toSpliced(left, 1)])));
    return { group, reading, parts };
  });
}

/** What is left of each target after weighted least squares on the cells' parts, by backfitting. `parts` is by factor. */
function residualsOf(
  parts: readonly Int32Array[],
  targets: Float64Array,
  weights: Float64Array,
): Float64Array {
  const residuals = targets.slice();
  const [sums, totals] = [0, 1].map(() => new Float64Array(targets.length * parts.length));
  for (const codes of parts) codes.forEach((code, at) => (totals[code] += weights[at]));
  const reach = Math.max(...targets) - Math.min(...targets);
  for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > SETTLED * reach; sweep++) {
    moved = 0;
    sums.fill(0);
    for (const codes of parts) {
      for (let at = 0; at < codes.length; at++) sums[codes[at]] += weights[at] * residuals[at];
      for (let at = 0; at < codes.length; at++) {
        const step = sums[codes[at]] / totals[codes[at]] || 0;
        residuals[at] -= step;
        moved = Math.max(moved, Math.abs(step));
      }
    }
  }
  return residuals;
}

/** Fits the parts' effects on one scale. `predict` gives what the other cells say of one, as a reading of equal evidence. */
function fitParts(cells: readonly Cell[], scale: Scale) {
  // Half a person each way keeps the odds of 0% and 100% finite.
  const values = cells.map(({ reading: { value, size } }) =>
    scale === LOG_ODDS ? (value * size + 0.5) / (size + 1) : value,
  );
  const targets = Float64Array.from(values, scale.to);
  const weights = Float64Array.from(cells, ({ reading }, at) => reading.size * scale.information(values[at]));
  const parts = cells[0].parts.map((_, factor) => Int32Array.from(cells, (cell) => cell.parts[factor]));
  const residuals = residualsOf(parts, targets, weights);
  const predict = (at: number): Reading => {
    const { reading } = cells[at];
    // Starting from the whole fit's residuals gives the same answer sooner.
    const deleted = residualsOf(parts, residuals, weights.with(at, 0))[at];
    const fitted = scale.from(targets[at] - deleted);
    const value = 'variance' in reading ? fitted : clamp(fitted, 0, 1);
    const leverage = clamp(1 - residuals[at] / deleted || 1, SETTLED, 1);
    const size = (weights[at] * (1 - leverage)) / leverage / scale.information(value);
    const others = sumOf(cells.map((cell) => cell.reading.size)) - reading.size;
    return { ...reading, value, size: Math.min(size, others) };
  };
  return {
    departures: residuals.map((residual, at) => Math.abs(residual) * Math.sqrt(weights[at])),
    predict,
  };
}

/**
 * The groups of an intersection that differ, materially and beyond chance, from what its parts predict for them.
 * Shares must differ both as points and as odds, since two gaps that merely compound interact on one of those scales.
 
 */
export function surprises(
  readings: readonly (Reading | undefined)[],
  values: readonly (readonly string[])[],
  isMaterial: (lower: number, higher: number) => boolean,
  allowance: number,
): Surprise[] {
  const cells = cellsOf(readings, values);
  if (cells.length < FEWEST_CELLS) return [];
  const scales = 'variance' in cells[0].reading ? [PLAIN] : [PLAIN, LOG_ODDS];
  const fits = scales.map((scale) => fitParts(cells, scale));
  const departure = (at: number) => Math.min(...fits.map(({ departures }) => departures[at]));
  return [...cells.keys()]
    .sort((a, b) => departure(b) - departure(a))
    .slice(0, MOST_TRIED)
    .flatMap((at) => {
      const { group, reading } = cells[at];
      const first = fits[0].predict(at);
      const isBelow = reading.value < first.value;
      const differs = (prediction: Reading) => {
        const [lower, higher] = isBelow ? [reading, prediction] : [prediction, reading];
        return (
          prediction.size >= Math.max(FEWEST_PEOPLE, LEAST_SUPPORT * reading.size) &&
          lower.value < higher.value &&
          isMaterial(lower.value, higher.value) &&
          pValue(lower, higher) <= allowance / cells.length
        );
      };
      if (!differs(first)) return [];
      const predictions = [first, ...fits.slice(1).map(({ predict }) => predict(at))];
      const expected = (isBelow ? Math.min : Math.max)(...predictions.map(({ value }) => value));
      return predictions.every(differs) ? { group, rate: reading.value, expected } : [];
    });
}
