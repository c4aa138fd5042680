import { InputError } from '../errors';
import { heatOfInput, heatOfParts, meansByPart, pooled, stretched } from './heat';
import type { Heat } from './picture';
import { tensorOf } from './prepare';
import type { Job } from '../job';
import { classWeights } from '../neural/classes';
import type { NeuralGraph, Target } from '../model/neural-graph';
import {
  attribute,
  GRADIENT_METHODS,
  type Attribution,
  type GradientMethod,
} from '../explain/gradient/attribute';
import { gradCam } from '../explain/gradient/grad-cam';
import { deletionCurves, type Deletion } from '../explain/parts/deletion';
import { limeOfParts } from '../explain/parts/lime';
import { occlusionOfParts } from '../explain/parts/occlusion';
import { feedsOf, type ImageInput } from './input';
import { patchesOf } from './patches';

export const IMAGE_METHODS = ['grad-cam', ...GRADIENT_METHODS, 'lime', 'occlusion'] as const;
export type ImageMethod = (typeof IMAGE_METHODS)[number];

export interface HeatOptions {
  readonly classIndex: number;
  /** For Grad-CAM: a convolution's name, or its number from 1. The last where absent. */
  readonly layer?: string;
  /** Gradients to take, or for LIME, images to score. */
  readonly samples?: number;
  readonly seed: number;
}

export interface HeatMap {
  /** As fine as the method works: a value for each pixel, or for Grad-CAM each cell of the layer. */
  readonly heat: Heat;
  readonly layer?: string;
  readonly superpixels?: number;
  /** LIME's fit to the images that it scored. */
  readonly r2?: number | null;
  /** For the methods whose values should add up to the class's logit less that of the baseline. */
  readonly completeness?: Omit<Attribution, 'values'>;
}

const LIME_SAMPLES = 500;
const RANDOM_ORDERS = 4;
/** Gradients flicker from pixel to pixel, so they are shown as the means of this many cells along the longer side. */
const SHOWN_CELLS = 56;

export const isPerturbation = (method: ImageMethod): method is 'lime' | 'occlusion' =>
  method === 'lime' || method === 'occlusion';

/** A vision transformer's one convolution only cuts the picture into patches. */
export const usualMethod = ({ convolutions, attentions }: NeuralGraph): ImageMethod =>
  convolutions.length > 0 && attentions.length === 0 ? 'grad-cam' : 'integrated-gradients';

const targetAt = (at: string, input: ImageInput, { classIndex }: HeatOptions): Target => ({
  feeds: feedsOf(input, input.tensor.data),
  weights: classWeights(input.head, classIndex),
  at,
});

async function byGradCam(input: ImageInput, options: HeatOptions): Promise<HeatMap> {
  const { convolutions } = input.graph;
  if (convolutions.length === 0)
    throw new InputError('Grad-CAM needs a convolution, and this model has none.');
  const { layer = String(convolutions.length) } = options;
  const chosen = convolutions.find(({ name }) => name === layer) ?? convolutions[Number(layer) - 1];
  if (!chosen)
    throw new InputError(
      `The model has no convolution "${layer}". Give a number from 1 to ${convolutions.length}.`,
    );
  const { value, gradient } = await input.graph.gradient(targetAt(chosen.value, input, options));
  const { data, dims } = gradCam(value, gradient);
  return { heat: { height: dims[0], width: dims[1], values: data }, layer: chosen.name };
}

async function byGradients(method: GradientMethod, input: ImageInput, options: HeatOptions, job: Job) {
  const { graph, picture, preparation, layout } = input;
  const { point, of } = await graph.differentiate(targetAt(graph.inputs[0].name, input, options));
  const plain = (level: number) =>
    tensorOf({ ...picture, rgb: picture.rgb.map(() => level) }, preparation, layout).data;
  // Whatever has the colour of a baseline gets no credit, so the SHAP methods average over three.
  const baselines = method.endsWith('shap') ? [0, 128, 255].map(plain) : [new Float32Array(of.size)];
  const sampling = { baselines, steps: options.samples, seed: options.seed };
  const { values, ...totals } = await attribute(method, of, point.data, sampling, job);
  const completeness = totals.completenessError === undefined ? undefined : totals;
  return { heat: heatOfInput(values, picture, layout), completeness };
}

export async function heatMap(
  method: ImageMethod,
  input: ImageInput,
  options: HeatOptions,
  job: Job,
): Promise<HeatMap> {
  if (method === 'grad-cam') return byGradCam(input, options);
  if (!isPerturbation(method)) return byGradients(method, input, options, job);
  const { classIndex, samples = LIME_SAMPLES, seed } = options;
  const patches = patchesOf(input, classIndex);
  const mapOf = (values: ArrayLike<number>) => ({
    heat: heatOfParts(values, input.picture, patches),
    superpixels: patches.count,
  });
  if (method === 'occlusion') return mapOf((await occlusionOfParts(patches, job)).values);
  const { weights, r2 } = await limeOfParts(patches, { samples, seed, draw: 'coin' }, job);
  return { ...mapOf(weights), r2 };
}

/** The heat as people are shown it, with a value for each pixel. */
export function shownHeat(method: ImageMethod, { heat }: HeatMap, { picture }: ImageInput): Heat {
  if (isPerturbation(method)) return heat;
  const shrink = Math.min(1, SHOWN_CELLS / Math.max(heat.width, heat.height));
  const cells = { width: Math.ceil(shrink * heat.width), height: Math.ceil(shrink * heat.height) };
  return stretched(pooled(heat, cells), picture);
}

/** Removes superpixels, hottest first, and at random. */
export function deletionOf(
  shown: Heat,
  input: ImageInput,
  { classIndex, seed }: HeatOptions,
  job: Job,
): Promise<Deletion> {
  const patches = patchesOf(input, classIndex);
  return deletionCurves(patches, [meansByPart(shown, patches)], { seed, randomOrders: RANDOM_ORDERS }, job);
}
