// Integrated Gradients by adaptive Simpson's rule. A deep network makes most of its change over a short stretch
// of the path, which evenly spread steps miss. Each gradient comes with the output there, so every stretch's
// own completeness error is known, and the stretch where that is largest is halved next.
import type { Job } from '../../job';
import type { Differentiable } from '../../model/neural-graph';
import { sumOf } from '../../stats/sums';

/** The gradient the share `along` of the way from the baseline to the point. */
interface Stop {
  readonly along: number;
  readonly output: number;
  /** (point - baseline) × gradient, and its sum. */
  readonly effects: Float32Array;
  readonly slope: number;
}

type Stretch = readonly [start: Stop, middle: Stop, end: Stop];

export interface PathEnd {
  readonly point: Float32Array;
  readonly output: number;
}

/** Each gradient is kept until the last, so a point of more numbers than this would take too much memory. */
export const LARGEST_ADAPTIVE_POINT = 2 ** 19;

const FIRST_STRETCHES = 4;
/** Shares of the change in output. A ReLU network's gradient is too jagged to reach the first. */
const GOALS = [
  { error: 0.01, mostSteps: 50 },
  { error: 0.05, mostSteps: 200 },
];
/** The ends' gradients are taken this far inside, as at a baseline of zeros a norm has none. */
const INSET = 2 ** -20;
const NARROWEST = 16 * INSET;
const SIMPSON = [1 / 6, 4 / 6, 1 / 6];

const widthOf = ([start, , end]: Stretch) => end.along - start.along;

const errorOf = (stretch: Stretch) =>
  widthOf(stretch) * sumOf(stretch.map(({ slope }, at) => SIMPSON[at] * slope)) -
  (stretch[2].output - stretch[0].output);

/** The completeness error or, where the stretches' errors happen to cancel, what it would be by chance. */
function overallError(stretches: readonly Stretch[]): number {
  const errors = stretches.map(errorOf);
  return Math.max(Math.abs(sumOf(errors)), Math.hypot(...errors));
}

async function stopsAt(places: readonly number[], of: Differentiable, from: PathEnd, to: PathEnd, job: Job) {
  const { size, batch } = of;
  const [start, end] = [from.point, to.point];
  const stops: Stop[] = [];
  while (stops.length < places.length) {
    const taken = places.slice(stops.length, stops.length + batch);
    const points = new Float32Array(taken.length * size);
    taken.forEach((along, nth) => {
      const inside = Math.min(Math.max(along, INSET), 1 - INSET);
      for (let i = 0; i < size; i++) points[nth * size + i] = start[i] + inside * (end[i] - start[i]);
    });
    const { outputs, gradients } = await of.backward(points, 'gradient');
    taken.forEach((along, nth) => {
      const effects = new Float32Array(size);
      for (let i = 0; i < size; i++) effects[i] = (end[i] - start[i]) * gradients[nth * size + i];
      const output = along === 0 ? from.output : along === 1 ? to.output : outputs[nth];
      stops.push({ along, output, effects, slope: sumOf(effects) });
    });
    await job.checkpoint();
  }
  return stops;
}

function integralOver(stretches: readonly Stretch[], size: number): Float32Array {
  const values = new Float32Array(size);
  for (const stretch of stretches)
    stretch.forEach(({ effects }, at) => {
      const weight = SIMPSON[at] * widthOf(stretch);
      for (let i = 0; i < size; i++) values[i] += weight * effects[i];
    });
  return values;
}

export async function integrateAdaptively(
  of: Differentiable,
  from: PathEnd,
  to: PathEnd,
  job: Job,
): Promise<Float32Array> {
  const places = Array.from({ length: 2 * FIRST_STRETCHES + 1 }, (_, at) => at / (2 * FIRST_STRETCHES));
  const first = await stopsAt(places, of, from, to, job);
  const stretches = Array.from({ length: FIRST_STRETCHES }, (_, at): Stretch => [
    first[2 * at],
    first[2 * at + 1],
    first[2 * at + 2],
  ]);
  const urgency = (stretch: Stretch) => (widthOf(stretch) > NARROWEST ? Math.abs(errorOf(stretch)) : -1);
  let steps = first.length;
  for (const { error, mostSteps } of GOALS) {
    while (steps + 2 <= mostSteps && overallError(stretches) > error * Math.abs(to.output - from.output)) {
      const [start, middle, end] = stretches.sort((a, b) => urgency(a) - urgency(b)).pop()!;
      const quarters = [start, end].map(({ along }) => (along + middle.along) / 2);
      const [early, late] = await stopsAt(quarters, of, from, to, job);
      stretches.push([start, early, middle], [middle, late, end]);
      steps += 2;
      job.progress(steps / (steps + GOALS[0].mostSteps / 2));
    }
  }
  return integralOver(stretches, of.size);
}
