import { clamp } from '../stats/clamp';
import { sumOf } from '../stats/sums';
import { rateOf, type Parity, type Selected } from './parity';

/** A model trained for some gains; see `Remedy`. */
export interface Response {
  readonly gains: readonly number[];
  readonly selected: Selected;
}

export type Oracle<Fitted extends Response> = (gains: readonly number[]) => Promise<Fitted>;

const GRID_SIZE = 8;
/** Of those, how many at least lie evenly between no constraint and no gap. */
const LEAST_BETWEEN = 2;
/** A share of the plain model's violations that counts as none. */
const CLOSE_ENOUGH = 0.02;
const COARSE_STRENGTHS = [0.5, 1, 2, 4];
/** How the two families of equalized odds are weighed against each other, off the grid's main line. */
const TILTS = [
  [1, 0],
  [0, 1],
  [1.4, 0.6],
  [0.6, 1.4],
];
const MOST_ROUNDS = 16;
/** Bounds the multipliers, on average. */
const MOST_MULTIPLIER = 10;
const FIRST_STEP = 4;

/** With no constraint, a right decision gains as much as a wrong one loses. */
export const plainGains = (groupCount: number): number[] =>
  Array.from({ length: 2 * groupCount }, (_, cell) => (cell % 2 ? 1 : -1));

/** Each rate's value less its family's mean by mass. */
function centred({ rates }: Parity, values: readonly number[]): number[] {
  const [sums, masses] = [new Float64Array(2), new Float64Array(2)];
  rates.forEach(({ family, mass }, at) => {
    sums[family] += mass * values[at];
    masses[family] += mass;
  });
  return rates.map(({ family }, at) => values[at] - sums[family] / masses[family]);
}

/**
 * The Lagrangian as cost-sensitive learning (Agarwal et al., 2018). Multipliers are per unit of mass. Gains and
 * losses are each scaled to the plain model's, so that its classes keep their balance and its cut-off its place.
 */
function gainsAt(parity: Parity, multipliers: readonly number[]): number[] {
  const { breakEven } = parity.aim;
  const gains = plainGains(parity.cohort.groupCount).map((sign) => +(sign > 0) - breakEven);
  centred(parity, multipliers).forEach((shift, at) => {
    for (const cell of parity.rates[at].cells) gains[cell] -= 2 * breakEven * (1 - breakEven) * shift;
  });
  // As many decimals as an edit writes.
  return gains.map((gain) => Number((gain / (gain > 0 ? 1 - breakEven : breakEven)).toFixed(4)));
}

/** How far each rate lies from its family's overall rate, beyond its slack. */
function violations(parity: Parity, { selected }: Response): number[] {
  const rates = parity.rates.map((rate) => rateOf(rate, selected));
  return centred(parity, rates).map(
    (off, at) => Math.sign(off) * Math.max(0, Math.abs(off) - parity.rates[at].slack),
  );
}

const inner = ({ rates }: Parity, a: readonly number[], b: readonly number[]) =>
  sumOf(rates.map(({ mass }, at) => mass * a[at] * b[at]));

/**
 * Trains on a grid of multipliers. The grid lies along the plain model's violations, and a coarse pass finds
 * where they reverse, so that no fit is spent on widening the gap and the cost does not grow with the groups.
 */
export async function gridSearch<Fitted extends Response>(
  parity: Parity,
  plain: Fitted,
  oracle: Oracle<Fitted>,
): Promise<Fitted[]> {
  const start = violations(parity, plain);
  const largest = Math.max(...start.map(Math.abs));
  if (!(largest > 0)) return [plain];
  const fits: Fitted[] = [];
  const fitAt = async (strength: number, tilt = [1, 1]) => {
    const multipliers = start.map((off, at) => (strength * tilt[parity.rates[at].family] * off) / largest);
    fits.push(await oracle(gainsAt(parity, multipliers)));
    return { strength, left: inner(parity, start, violations(parity, fits[fits.length - 1])) };
  };
  const line = [{ strength: 0, left: inner(parity, start, start) }];
  const reversal = () => {
    const past = line.sort((a, b) => a.strength - b.strength).findIndex(({ left }) => left <= 0);
    if (past < 0) return line[line.length - 1].strength;
    const [a, b] = [line[past - 1], line[past]];
    return a.strength + ((b.strength - a.strength) * a.left) / (a.left - b.left);
  };
  for (const strength of COARSE_STRENGTHS)
    if (line.every(({ left }) => left > 0)) line.push(await fitAt(strength));
  const isBracketed = line.some(({ left }) => left < 0);
  const isClose = ({ left }: { left: number }) => Math.abs(left) < CLOSE_ENOUGH * line[0].left;
  while (isBracketed && fits.length < GRID_SIZE - LEAST_BETWEEN && !line.some(isClose))
    line.push(await fitAt(reversal()));
  const [end, steps] = [reversal(), GRID_SIZE - fits.length];
  for (let step = 1; step <= steps; step++) await fitAt((end * step) / (steps + 1));
  if (parity.families.length > 1) for (const tilt of TILTS) await fitAt(end, tilt);
  return fits;
}

/**
 * Exponentiated gradient on the multipliers, with Barzilai–Borwein step sizes. It stops once every violation
 * is within half a standard error, since more fits would only chase noise. Returns every model on the way.
 */
export async function exponentiatedGradient<Fitted extends Response>(
  parity: Parity,
  plain: Fitted,
  oracle: Oracle<Fitted>,
): Promise<Fitted[]> {
  const { rates } = parity;
  const isNoise = (off: number, at: number) => Math.abs(off) <= 0.25 / Math.sqrt(rates[at].people);
  const bound = MOST_MULTIPLIER * (rates.length + 0.5);
  const fits = [plain];
  let logits = rates.map(() => 0);
  let off = violations(parity, plain);
  let step = FIRST_STEP / MOST_MULTIPLIER;
  while (fits.length <= MOST_ROUNDS && !off.every(isNoise)) {
    const moved = off.map((each) => step * each);
    logits = logits.map((logit, at) => logit + moved[at]);
    // Each rate has a multiplier for lying above and one for lying below, with opposite logits.
    const partition = 1 + 2 * sumOf(logits.map(Math.cosh));
    const multipliers = logits.map((logit) => (2 * bound * Math.sinh(logit)) / partition);
    fits.push(await oracle(gainsAt(parity, multipliers)));
    const next = violations(parity, fits[fits.length - 1]);
    const eased = off.map((each, at) => each - next[at]);
    const secant = inner(parity, moved, eased) / inner(parity, eased, eased);
    step = secant > 0 ? clamp(secant, step / 4, 4 * step) : step;
    off = next;
  }
  return fits;
}
