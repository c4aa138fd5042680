// L-BFGS with scipy's line search and tests, since a fit that runs out of steps is whatever those steps made of it.
import type { Job } from '../job';
import { clamp } from '../stats/clamp';
import { weightedSum as dot } from '../stats/sums';

export interface Point {
  readonly at: Float64Array;
  readonly loss: number;
  readonly gradient: Float64Array;
}

export type Objective = (at: Float64Array) => Point;

interface Trial {
  readonly step: number;
  readonly loss: number;
  readonly slope: number;
}

const MEMORY = 10;
const MOST_TRIALS = 50;
const [DECREASE, CURVATURE, NARROW] = [1e-3, 0.9, 0.1];

export const moved = (from: Float64Array, by: Float64Array, times: number): Float64Array<ArrayBuffer> =>
  from.map((value, at) => value + times * by[at]);

/** The minimum of the cubic through two trials, as a share of the way from the first to the second. */
function cubicShare(from: Trial, to: Trial): number {
  const theta = (3 * (from.loss - to.loss)) / (to.step - from.step) + from.slope + to.slope;
  const gamma = Math.sign(to.step - from.step) * Math.sqrt(Math.max(0, theta ** 2 - from.slope * to.slope));
  return gamma === 0 ? NaN : (gamma - from.slope + theta) / (2 * gamma - from.slope + to.slope);
}

/** The four cases of Moré and Thuente (1994, section 4). `limit` is the end of the range on the side away from `best`. */
function nextStep(best: Trial, other: Trial, last: Trial, isBracketed: boolean, limit: number): number {
  const towards = (from: Trial, to: Trial, share: number) => from.step + share * (to.step - from.step);
  const secant = towards(last, best, last.slope / (last.slope - best.slope));
  const isFarther = (a: number, b: number, { step }: Trial) => Math.abs(a - step) > Math.abs(b - step);
  if (last.loss > best.loss) {
    const cubic = towards(best, last, cubicShare(best, last));
    const quadratic = towards(
      best,
      last,
      best.slope / ((best.loss - last.loss) / (last.step - best.step) + best.slope) / 2,
    );
    return isFarther(quadratic, cubic, best) ? cubic : (cubic + quadratic) / 2;
  }
  const share = cubicShare(last, best);
  if (last.slope * best.slope < 0) {
    const cubic = towards(last, best, share);
    return isFarther(cubic, secant, last) ? cubic : secant;
  }
  if (Math.abs(last.slope) >= Math.abs(best.slope))
    return isBracketed ? towards(last, other, cubicShare(last, other)) : limit;
  const cubic = share < 0 ? towards(last, best, share) : limit;
  if (!isBracketed) return isFarther(cubic, secant, last) ? cubic : secant;
  const nearer = isFarther(secant, cubic, last) ? cubic : secant;
  return (last.step > best.step ? Math.min : Math.max)(towards(last, other, 0.66), nearer);
}

/** A point along `direction` that meets the strong Wolfe conditions, if one is found. */
function searchLine(
  objective: Objective,
  from: Point,
  direction: Float64Array,
  first: number,
): Point | undefined {
  const start: Trial = { step: 0, loss: from.loss, slope: dot(from.gradient, direction) };
  const enough = DECREASE * start.slope;
  let [best, other, step, low, high] = [start, start, first, 0, 5 * first];
  let [isBracketed, hasTurned, width, earlierWidth] = [false, false, Infinity, Infinity];
  for (let trials = 0; trials < MOST_TRIALS && start.slope < 0; trials++) {
    const point = objective(moved(from.at, direction, step));
    const last: Trial = { step, loss: point.loss, slope: dot(point.gradient, direction) };
    const isLow = last.loss <= start.loss + step * enough;
    const isStuck = () => isBracketed && (step <= low || step >= high || high - low <= NARROW * high);
    if ((isLow && Math.abs(last.slope) <= -CURVATURE * start.slope) || isStuck()) return point;
    hasTurned ||= isLow && last.slope >= 0;
    const tilt = !hasTurned && last.loss <= best.loss && !isLow ? enough : 0;
    const [a, b, c] = [best, other, last].map((each) => ({
      step: each.step,
      loss: each.loss - each.step * tilt,
      slope: each.slope - tilt,
    }));
    step = nextStep(a, b, c, isBracketed, last.step > best.step ? high : low);
    isBracketed ||= c.loss > a.loss || c.slope * a.slope < 0;
    [best, other] = c.loss > a.loss ? [best, last] : [last, c.slope * a.slope < 0 ? best : other];
    if (!isBracketed) {
      step = clamp(step, low, high);
      [low, high] = [step + 1.1 * (step - best.step), step + 4 * (step - best.step)];
      continue;
    }
    [low, high] = [Math.min(best.step, other.step), Math.max(best.step, other.step)];
    if (high - low >= 0.66 * earlierWidth || Number.isNaN(step)) step = (low + high) / 2;
    [earlierWidth, width] = [width, high - low];
    if (isStuck()) step = best.step;
  }
  return undefined;
}

interface Update {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly curvature: number;
}

/** The two-loop recursion (Nocedal 1980). The newest update comes first. */
function directionOf(gradient: Float64Array, updates: readonly Update[]): Float64Array {
  let direction = gradient.map((value) => -value);
  const shares = updates.map(({ step, change, curvature }) => {
    const share = dot(step, direction) / curvature;
    direction = moved(direction, change, -share);
    return share;
  });
  const scale = updates.length > 0 ? updates[0].curvature / dot(updates[0].change, updates[0].change) : 1;
  return updates.reduceRight(
    (sum, { step, change, curvature }, at) => moved(sum, step, shares[at] - dot(change, sum) / curvature),
    direction.map((value) => value * scale),
  );
}

export async function minimise(
  objective: Objective,
  size: number,
  { mostSteps, tolerance }: { mostSteps: number; tolerance: number },
  job: Job,
): Promise<Float64Array> {
  let [point, updates] = [objective(new Float64Array(size)), [] as Update[]];
  for (
    let steps = 0;
    steps < mostSteps && point.gradient.some((value) => Math.abs(value) > tolerance);
    steps++
  ) {
    const direction = directionOf(point.gradient, updates);
    const next = searchLine(objective, point, direction, steps > 0 ? 1 : dot(direction, direction) ** -0.5);
    if (!next && updates.length === 0) break;
    if (!next) {
      updates = [];
      continue;
    }
    const [step, change] = [moved(next.at, point.at, -1), moved(next.gradient, point.gradient, -1)];
    const curvature = dot(step, change);
    if (curvature > -Number.EPSILON * dot(step, point.gradient))
      updates = [{ step, change, curvature }, ...updates].slice(0, MEMORY);
    const isFlat = point.loss - next.loss <= 64 * Number.EPSILON * Math.max(Math.abs(point.loss), 1);
    point = next;
    if (isFlat) break;
    await job.checkpoint();
  }
  return point.at;
}

const MOST_PROXIMAL_STEPS = 1000;

/** The same with `penalties[i] * |x[i]|` added, by FISTA (Beck and Teboulle 2009) with restarts. */
export async function minimiseSparse(
  objective: Objective,
  penalties: Float64Array,
  job: Job,
): Promise<Float64Array> {
  let [at, length, run] = [new Float64Array(penalties.length), 4, 0];
  let ahead = objective(at);
  for (let steps = 0; steps < MOST_PROXIMAL_STEPS; steps++) {
    const next = moved(ahead.at, ahead.gradient, -length).map(
      (value, term) => Math.sign(value) * Math.max(0, Math.abs(value) - length * penalties[term]),
    );
    const step = moved(next, ahead.at, -1);
    if (
      objective(next).loss >
      ahead.loss + dot(ahead.gradient, step) + dot(step, step) / (2 * length) + 1e-14
    ) {
      length /= 2;
      continue;
    }
    if (step.every((value) => Math.abs(value) < 1e-6 * length)) return next;
    const progress = moved(next, at, -1);
    run = dot(progress, step) < 0 ? 0 : run + 1;
    [at, ahead] = [next, objective(moved(next, progress, run / (run + 3)))];
    await job.checkpoint();
  }
  return at;
}
