// Newton's method in a trust region (Lin, Weng and Keerthi 2008). liblinear stops it long before the optimum
// where a column is large, so only the same steps give the same model.
import type { Job } from '../job';
import { weightedSum as dot } from '../stats/sums';
import { moved, type Objective } from './minimise';

export type HessianTimes = (vector: Float64Array) => Float64Array;

const norm = (vector: Float64Array) => Math.sqrt(dot(vector, vector));

/** Conjugate gradients, until the residual is a tenth of the gradient or the step leaves the region. */
function stepWithin(radius: number, gradient: Float64Array, times: HessianTimes) {
  let [step, residual]: Float64Array[] = [new Float64Array(gradient.length), gradient.map((value) => -value)];
  for (let direction = residual, isOut = false; !isOut && norm(residual) > 0.1 * norm(gradient);) {
    const [bent, squared] = [times(direction), dot(residual, residual)];
    let length = squared / dot(direction, bent);
    isOut = norm(moved(step, direction, length)) > radius;
    if (isOut) {
      const [along, own, room] = [
        dot(step, direction),
        dot(direction, direction),
        radius ** 2 - dot(step, step),
      ];
      length = room / (along + Math.sqrt(along ** 2 + own * room));
    }
    [step, residual] = [moved(step, direction, length), moved(residual, bent, -length)];
    direction = moved(residual, direction, dot(residual, residual) / squared);
  }
  return { step, residual };
}

/** The next radius, by how much of the promised decrease came about. `ideal` is the best length along the step. */
function radiusAfter(share: number, radius: number, ideal: number): number {
  if (share < 1e-4) return Math.min(ideal, radius / 2);
  if (share < 0.25) return Math.max(radius / 4, Math.min(ideal, radius / 2));
  return Math.max(share < 0.75 ? radius / 4 : radius, Math.min(ideal, 4 * radius));
}

/** Stops once the gradient has shrunk to `tolerance` of the first. `scale` turns the objective into liblinear's. */
export async function minimiseInRegion(
  objective: Objective,
  hessianAt: (at: Float64Array) => HessianTimes,
  size: number,
  { mostSteps, tolerance, scale }: { mostSteps: number; tolerance: number; scale: number },
  job: Job,
): Promise<Float64Array> {
  let point = objective(new Float64Array(size));
  const first = norm(point.gradient);
  for (
    let steps = 0, radius = scale * first;
    steps < mostSteps && norm(point.gradient) > tolerance * first;
  ) {
    const { step, residual } = stepWithin(radius, point.gradient, hessianAt(point.at));
    const [slope, next] = [dot(point.gradient, step), objective(moved(point.at, step, 1))];
    const [promised, gained] = [(dot(step, residual) - slope) / 2, point.loss - next.loss];
    const stretch = gained + slope >= 0 ? 4 : Math.max(0.25, slope / (2 * (gained + slope)));
    radius = radiusAfter(
      gained / promised,
      steps === 0 ? Math.min(radius, norm(step)) : radius,
      stretch * norm(step),
    );
    if (gained > 1e-4 * promised) [point, steps] = [next, steps + 1];
    if (!(Math.max(Math.abs(gained), Math.abs(promised)) > 1e-12 * Math.abs(point.loss))) break;
    await job.checkpoint();
  }
  return point.at;
}
