import { UNWATCHED, type Job } from '../../job';
import type { Differentiable, Rule } from '../../neural/graph';
import { gaussPoint } from '../../stats/quadrature';
import { seededRandom, shuffledIndices } from '../../stats/random';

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

/** The weighted sum of (point - baseline) × gradient over `terms`, which is what all the methods are. */
async function sumOver(
  terms: readonly Term[],
  rule: Rule,
  of: Differentiable,
  point: Float32Array,
  job: Job,
) {
  const { size, batch } = of;
  const sums = new Float64Array(size);
  for (let start = 0; start < terms.length; start += batch) {
    const taken = terms.slice(start, start + batch);
    const points = new Float32Array(taken.length * size);
    for (const [at, { baseline, along }] of taken.entries()) {
      for (let i = 0; i < size; i++) points[at * size + i] = baseline[i] + along * (point[i] - baseline[i]);
    }
    const references = rule === 'rescale' ? joined(taken.map(({ baseline }) => baseline)) : undefined;
    const gradients = await of.backward(points, rule, references);
    for (const [at, { baseline, weight }] of taken.entries()) {
      for (let i = 0; i < size; i++) sums[i] += weight * (point[i] - baseline[i]) * gradients[at * size + i];
    }
    job.progress((start + taken.length) / terms.length);
    await job.checkpoint();
  }
  return Float32Array.from(sums);
}

function joined(points: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(points.length * points[0].length);
  points.forEach((point, at) => all.set(point, at * point.length));
  return all;
}

async function meanOutput(of: Differentiable, points: readonly Float32Array[], job: Job): Promise<number> {
  let sum = 0;
  for (let start = 0; start < points.length; start += of.batch) {
    for (const output of await of.outputs(joined(points.slice(start, start + of.batch)))) sum += output;
    await job.checkpoint();
  }
  return sum / points.length;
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

export async function attribute(
  method: GradientMethod,
  of: Differentiable,
  point: Float32Array,
  options: AttributionOptions,
  job: Job = UNWATCHED,
): Promise<Attribution> {
  const { baselines, steps } = options;
  const sum = (terms: readonly Term[], rule: Rule) => sumOver(terms, rule, of, point, job);
  const [output] = await of.outputs(point);
  if (method === 'saliency')
    return { values: (await of.backward(point, 'gradient')).map(Math.abs), output, base: 0 };
  // Biases keep some of the relevance, so its sum is not the output.
  if (method === 'lrp')
    return { values: await sum(atPoint([new Float32Array(of.size)]), 'epsilon'), output, base: 0 };

  const base = await meanOutput(of, baselines, job);
  const checked = (values: Float32Array) => ({
    values,
    output,
    base,
    completenessError: values.reduce((total, value) => total + value, 0) - (output - base),
  });
  if (method === 'deep-shap') return checked(await sum(atPoint(baselines), 'rescale'));
  if (method === 'gradient-shap') return checked(await sum(atRandom(options), 'gradient'));
  const first = checked(await sum(alongPaths(baselines, steps ?? STEPS), 'gradient'));
  const isClose = Math.abs(first.completenessError) <= RETRY.error * Math.abs(output - base);
  return steps !== undefined || isClose
    ? first
    : checked(await sum(alongPaths(baselines, RETRY.steps), 'gradient'));
}
