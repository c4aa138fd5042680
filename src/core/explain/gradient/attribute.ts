import { quietly, UNWATCHED, type Job } from '../../job';
import type { Differentiable, Rule } from '../../model/neural-graph';
import { gaussPoint } from '../../stats/quadrature';
import { seededRandom, shuffledIndices } from '../../stats/random';
import { sumOf } from '../../stats/sums';
import { integrateAdaptively, LARGEST_ADAPTIVE_POINT } from './adaptive-path';

export const GRADIENT_METHODS = [
  'integrated-gradients',
  'saliency',
  'gradient-shap',
  'deep-shap',
  'lrp',
] as const;

export type GradientMethod = (typeof GRADIENT_METHODS)[number];

export interface AttributionOptions {
  /** What the point is compared with, each counting equally. Saliency and LRP use none. */
  readonly baselines: readonly Float32Array[];
  /** Gradients per baseline for Integrated Gradients, and in all for GradientSHAP. */
  readonly steps?: number;
  readonly seed: number;
}

export interface Attribution {
  /** One for each number of the point. */
  readonly values: Float32Array;
  readonly output: number;
  /** The mean output at the baselines, or 0 where there are none. */
  readonly base: number;
  /** By how much the values' sum exceeds `output - base`. Absent where the method makes no such claim. */
  readonly completenessError?: number;
}

/** One gradient, taken the share `along` of the way from `baseline` to the point. */
interface Term {
  readonly baseline: Float32Array;
  readonly along: number;
  readonly weight: number;
}

const STEPS = 50;
/** Integrated Gradients takes this many steps instead, when the first try misses by more than this share. */
const RETRY = { steps: 200, error: 0.05 };

function joined(points: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(points.length * points[0].length);
  points.forEach((point, at) => all.set(point, at * point.length));
  return all;
}

/** Calls `work` on as many of `count` things at a time as the network takes. */
async function inBatches(
  count: number,
  { batch }: Differentiable,
  job: Job,
  work: (from: number, to: number) => Promise<void>,
) {
  for (let from = 0; from < count; from += batch) {
    const to = Math.min(from + batch, count);
    await work(from, to);
    job.progress(to / count);
    await job.checkpoint();
  }
}

async function outputsAt(
  points: readonly Float32Array[],
  of: Differentiable,
  job: Job,
): Promise<Float32Array> {
  const outputs = new Float32Array(points.length);
  await inBatches(points.length, of, quietly(job), async (from, to) =>
    outputs.set(await of.outputs(joined(points.slice(from, to))), from),
  );
  return outputs;
}

/** For each point, the weighted sum over `terms` of (point - baseline) × gradient. */
async function sumOver(
  terms: readonly Term[],
  rule: Rule,
  of: Differentiable,
  points: readonly Float32Array[],
  job: Job,
) {
  const { size } = of;
  const sums = points.map(() => new Float32Array(size));
  await inBatches(points.length * terms.length, of, job, async (from, to) => {
    const stops = new Float32Array((to - from) * size);
    const references = rule === 'rescale' ? new Float32Array(stops.length) : undefined;
    for (let pair = from, at = 0; pair < to; pair++) {
      const point = points[Math.floor(pair / terms.length)];
      const { baseline, along } = terms[pair % terms.length];
      references?.set(baseline, at);
      for (let i = 0; i < size; i++) stops[at++] = baseline[i] + along * (point[i] - baseline[i]);
    }
    const { gradients } = await of.backward(stops, rule, references);
    for (let pair = from, at = 0; pair < to; pair++) {
      const owner = Math.floor(pair / terms.length);
      const [point, sum] = [points[owner], sums[owner]];
      const { baseline, weight } = terms[pair % terms.length];
      for (let i = 0; i < size; i++) sum[i] += weight * (point[i] - baseline[i]) * gradients[at++];
    }
  });
  return sums;
}

/** One pass at each point. Neither method adds up to the output: biases keep some of LRP's relevance. */
async function withoutBaselines(
  method: 'saliency' | 'lrp',
  points: readonly Float32Array[],
  of: Differentiable,
  job: Job,
) {
  const attributions: Attribution[] = [];
  await inBatches(points.length, of, job, async (from, to) => {
    const stops = joined(points.slice(from, to));
    const { gradients, outputs } = await of.backward(stops, method === 'lrp' ? 'epsilon' : 'gradient');
    const all = gradients.map((slope, i) => (method === 'lrp' ? slope * stops[i] : Math.abs(slope)));
    for (const [at, output] of outputs.entries())
      attributions.push({ values: all.subarray(at * of.size, (at + 1) * of.size), output, base: 0 });
  });
  return attributions;
}

/** Sundararajan et al. 2017, by Gauss–Legendre quadrature. */
const alongPaths = (baselines: readonly Float32Array[], steps: number): Term[] =>
  Array.from({ length: steps }, (_, step) => gaussPoint(step, steps)).flatMap(({ t, weight }) =>
    baselines.map((baseline) => ({ baseline, along: t, weight: weight / baselines.length })),
  );

/** Expected gradients (Erion et al. 2021), with every baseline and every stretch of the way drawn equally often. */
function atRandom({ baselines, steps = STEPS, seed }: AttributionOptions): Term[] {
  const random = seededRandom(seed);
  const count = baselines.length * Math.ceil(steps / baselines.length);
  return Array.from(shuffledIndices(random, count), (stretch, at) => ({
    baseline: baselines[at % baselines.length],
    along: (stretch + random()) / count,
    weight: 1 / count,
  }));
}

const atPoint = (baselines: readonly Float32Array[]): Term[] =>
  baselines.map((baseline) => ({ baseline, along: 1, weight: 1 / baselines.length }));

export async function attributeAll(
  method: GradientMethod,
  of: Differentiable,
  points: readonly Float32Array[],
  options: AttributionOptions,
  job: Job = UNWATCHED,
): Promise<Attribution[]> {
  if (method === 'saliency' || method === 'lrp') return withoutBaselines(method, points, of, job);
  const { baselines, steps } = options;
  const sum = (terms: readonly Term[], rule: Rule, chosen = points) => sumOver(terms, rule, of, chosen, job);
  const outputs = await outputsAt(points, of, job);
  const base = sumOf(await outputsAt(baselines, of, job)) / baselines.length;
  const errorOf = (values: Float32Array, at: number) => sumOf(values) - (outputs[at] - base);
  const maps = await (method === 'deep-shap'
    ? sum(atPoint(baselines), 'rescale')
    : sum(
        method === 'gradient-shap' ? atRandom(options) : alongPaths(baselines, steps ?? STEPS),
        'gradient',
      ));
  if (method === 'integrated-gradients' && steps === undefined) {
    const missed = [...maps.keys()].filter(
      (at) => Math.abs(errorOf(maps[at], at)) > RETRY.error * Math.abs(outputs[at] - base),
    );
    const finer = await sum(
      alongPaths(baselines, RETRY.steps),
      'gradient',
      missed.map((at) => points[at]),
    );
    missed.forEach((at, nth) => (maps[at] = finer[nth]));
  }
  return maps.map((values, at) => ({
    values,
    output: outputs[at],
    base,
    completenessError: errorOf(values, at),
  }));
}

/** For an image or a text, whose gradients are so dear that Integrated Gradients chooses each step. */
export async function attribute(
  method: GradientMethod,
  of: Differentiable,
  point: Float32Array,
  options: AttributionOptions,
  job: Job = UNWATCHED,
): Promise<Attribution> {
  const { baselines, steps } = options;
  const choosesSteps = method === 'integrated-gradients' && steps === undefined && baselines.length === 1;
  if (!choosesSteps || of.size > LARGEST_ADAPTIVE_POINT)
    return (await attributeAll(method, of, [point], options, job))[0];
  const [output, base] = await outputsAt([point, baselines[0]], of, job);
  const values = await integrateAdaptively(of, { point: baselines[0], output: base }, { point, output }, job);
  return { values, output, base, completenessError: sumOf(values) - (output - base) };
}
