import { blaming, InputError } from '../../core/errors';
import { logitsOf, type ImageInput } from '../../core/images/input';
import * as methods from '../../core/images/methods';
import { overlaid, regionShares } from '../../core/images/heat';
import { resized } from '../../core/images/resize';
import type { Picture } from '../../core/images/picture';
import { chooseClass, rankedClasses } from '../../core/neural/classes';
import { IMAGE_METHOD_NAMES } from './document';
import { HEAT_MAP_MARK } from './contract';
import type { SpecimenSource } from '../media/contract';
import type { Params } from '../../protocol/methods';
import type { Handler, Opened, Request } from '../../engine/request';
import { specimenFor } from '../media/handler/open';

const CLASSES_LISTED = 10;
const LEAST_SHOWN_SIDE = 224;

/** Small pictures are enlarged by whole pixels, which a viewer would blur. */
async function pngOf(picture: Picture, comment?: string): Promise<string> {
  const { width, height } = picture;
  const zoom = Math.ceil(LEAST_SHOWN_SIDE / Math.max(width, height));
  const files = await import('../../runtime/media/picture-file');
  return files.pngOf(resized(picture, { width: zoom * width, height: zoom * height }, 'nearest'), comment);
}

async function classifiedImage(source: Opened<SpecimenSource>, request: Request) {
  const { specimen, network, remembered } = await specimenFor(source, request);
  const { imageReader } = await import('../../runtime/media/image-reader');
  const { input, ranked } = await remembered('image', async () => {
    const { read } = await blaming(specimen.model, () => imageReader(network, specimen));
    request.stage('Reading the image');
    const input = await read(specimen.input);
    return { input, ranked: rankedClasses(input.head, await logitsOf(input, input.tensor.data)) };
  });
  // The graph may have been opened anew since the image was read.
  const current: ImageInput = { ...input, graph: network.graph };
  return { input: current, ranked, remembered, seed: specimen.seed ?? 0 };
}

async function heatMapFor(params: Opened<Params<'rateHeatMap'>>, request: Request) {
  const { input, ranked, remembered, seed } = await classifiedImage(params, request);
  const { layer, samples } = params;
  const explained = chooseClass(ranked, params.class);
  const options = { classIndex: explained.index, layer, samples, seed };
  const by = (method: methods.ImageMethod, notes: string[] = []) =>
    remembered(['heat', method, options], async () => {
      const map = await methods.heatMap(method, input, options, request.stage(IMAGE_METHOD_NAMES[method]));
      return { method, map, shown: methods.shownHeat(method, map, input) };
    }).then((found) => ({ ...found, notes }));

  const method = params.method ?? (layer === undefined ? methods.usualMethod(input.graph) : 'grad-cam');
  const found = await by(method).catch((error: unknown) => {
    if (!(error instanceof InputError) || methods.isPerturbation(method) || layer !== undefined) throw error;
    if (params.method === undefined) return by('occlusion', [`${error.message} Occlusion is shown instead.`]);
    throw /LIME/.test(error.message)
      ? error
      : new InputError(`${error.message} LIME and occlusion work with any model.`);
  });
  return { ...found, input, options, remembered, explained, predicted: ranked[0] };
}

export const classifyImage: Handler<'classifyImage'> = async (source, request) => {
  const { input, ranked } = await classifiedImage(source, request);
  const { graph, picture, preparation } = input;
  return {
    classes: ranked.slice(0, CLASSES_LISTED),
    width: picture.width,
    height: picture.height,
    preparation,
    layers: graph.convolutions.map(({ name }) => name),
    methods: methods.IMAGE_METHODS.filter((name) => name !== 'grad-cam' || graph.convolutions.length > 0),
    usualMethod: methods.usualMethod(graph),
    png: await pngOf(picture),
  };
};

export const explainImage: Handler<'explainImage'> = async (params, request) => {
  const { method, map, shown, notes, input, explained, predicted } = await heatMapFor(params, request);
  return {
    method,
    predicted,
    explained,
    ...map,
    heat: params.withValues ? { ...map.heat, values: Array.from(map.heat.values) } : undefined,
    regions: regionShares(shown),
    png: await pngOf(overlaid(input.picture, shown), HEAT_MAP_MARK),
    notes,
  };
};

export const rateHeatMap: Handler<'rateHeatMap'> = async (params, request) => {
  const { method, shown, input, options, remembered } = await heatMapFor(params, request);
  return remembered(['deletion', method, options], () =>
    methods.deletionOf(shown, input, options, request.stage('Removing superpixels')),
  );
};
