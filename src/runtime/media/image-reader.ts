import { CONFIG_FILE } from '../../config/file-name';
import type { ImageSettings, NetworkSettings } from '../../config/networks';
import { blaming, InputError } from '../../core/errors';
import type { ImageInput } from '../../core/images/input';
import { framed, layoutOf, tensorOf, type Layout, type Preparation } from '../../core/images/prepare';
import {
  processorPreparation,
  sizeOf,
  timmPreparation,
  USE_THE_CONFIG,
} from '../../formats/image/preparation';
import { headOfNetwork, type Network } from './network';
import { loadPicture } from './picture-file';
import type { SideFiles } from './side-files';

/** For a trial run of a graph that leaves its size open. */
const USUAL_SIDE = 224;

function statedPreparation(settings: ImageSettings, { width, height }: Layout): Preparation {
  const { resize, crop, resample = 'bilinear', scale = 1 / 255, mean, std, channels } = settings;
  const size = (given: number | [number, number]) =>
    typeof given === 'number' ? given : { height: given[0], width: given[1] };
  const own = width && height && !crop ? { width, height } : undefined;
  return {
    source: CONFIG_FILE,
    resize: resize ? size(resize) : own,
    crop: crop ? sizeOf(size(crop)) : undefined,
    rounding: 'even',
    filter: resample,
    scale,
    mean: [mean].flat(),
    std: [std].flat(),
    bgr: channels === 'bgr',
  };
}

export function preparationOf(
  side: SideFiles,
  stated: ImageSettings | undefined,
  layout: Layout,
): Preparation {
  if (stated) return statedPreparation(stated, layout);
  // transformers wraps timm's models, and then keeps their preparation under `data_config`.
  if (side.preprocessor && !side.preprocessor.data_config)
    return processorPreparation(side.preprocessor, side.config?.model_type);
  const timm = side.preprocessor?.data_config ?? side.config?.pretrained_cfg;
  if (timm) return timmPreparation(timm);
  throw new InputError(
    'Nothing says how this model wants its pixels scaled, and a guess would give wrong answers. Put its ' +
      `preprocessor_config.json, or timm's config.json, beside it. Or else: ${USE_THE_CONFIG}`,
  );
}

/** Turns image files into a network's input. */
export async function imageReader(network: Network, settings: NetworkSettings) {
  const { graph, side } = network;
  const [port] = graph.inputs;
  const layout = layoutOf(port);
  const preparation = preparationOf(side, settings.image, layout);
  if ([preparation.mean, preparation.std].some(({ length }) => length !== 1 && length !== layout.channels))
    throw new InputError(
      `The mean and std in ${preparation.source} do not fit the model's ${layout.channels}-channel input.`,
    );
  if (port.holdsIntegers && (preparation.scale !== 1 || preparation.std.some((spread) => spread !== 1)))
    throw new InputError(
      `The model takes whole numbers, but ${preparation.source} scales the pixels to fractions.`,
    );

  let [, ...shape] = graph.output.dims;
  if (shape.length === 0 || shape.includes(null)) {
    const [width, height] = (['width', 'height'] as const).map(
      (key) => layout[key] ?? preparation.crop?.[key] ?? USUAL_SIDE,
    );
    const trial = tensorOf({ width, height, rgb: new Uint8Array(3 * width * height) }, preparation, layout);
    shape = (await graph.evaluate({ [port.name]: trial }, [graph.logits]))[0].dims.slice(1);
  }
  const sides = shape.filter((size) => size !== 1);
  if (sides.length > 1)
    throw new InputError(
      `The model returns ${shape.join(' × ')} numbers for an image. Only classifiers are supported.`,
    );
  const head = headOfNetwork(network, sides[0] ?? 1, settings);

  async function read(path: string): Promise<ImageInput> {
    const whole = await loadPicture(path);
    const picture = await blaming(path, () => framed(whole, preparation, layout));
    return { graph, head, layout, preparation, picture, tensor: tensorOf(picture, preparation, layout) };
  }
  return { head, read };
}
