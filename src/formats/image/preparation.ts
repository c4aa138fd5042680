import * as z from 'zod/mini';
import { InputError } from '../../core/errors';
import { FILTERS, type Size } from '../../core/images/picture';
import type { Preparation } from '../../core/images/prepare';

export const USE_THE_CONFIG = 'Describe the preparation under "image" in evenhand.json.';

const side = z.int().check(z.gte(1));
const positive = z.number().check(z.gt(0));
const perChannel = (number: z.ZodMiniNumber<number>) =>
  z.union([number, z.array(number).check(z.minLength(1))]);
const oblong = z.object({ height: side, width: side });
const flag = z.nullish(z.boolean());

const processorSchema = z.object({
  image_processor_type: z.nullish(z.string()),
  feature_extractor_type: z.nullish(z.string()),
  do_resize: flag,
  size: z.nullish(
    z.union([side, oblong, z.object({ shortest_edge: side, longest_edge: z.nullish(z.null()) })]),
  ),
  resample: z.nullish(z.int().check(z.gte(0), z.lt(FILTERS.length))),
  crop_pct: z.nullish(positive),
  do_center_crop: flag,
  crop_size: z.nullish(z.union([side, oblong])),
  do_rescale: flag,
  rescale_factor: z.nullish(positive),
  do_normalize: flag,
  image_mean: z.nullish(perChannel(z.number())),
  image_std: z.nullish(perChannel(positive)),
  do_pad: z.nullish(z.literal(false)),
});

const timmSchema = z.object({
  input_size: z.tuple([side, side, side]),
  interpolation: z.nullish(z.enum(FILTERS)),
  crop_pct: z.nullish(positive),
  crop_mode: z.nullish(z.enum(['center', 'squash'])),
  mean: perChannel(z.number()),
  std: perChannel(positive),
});

function parsed<T>(schema: z.ZodMiniType<T>, value: unknown, source: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const key = String(result.error.issues[0].path[0]);
  throw new InputError(
    `In ${source}, "${key}" is missing or has a value that is not supported. ${USE_THE_CONFIG}`,
  );
}

/** What each of transformers' processors does where its file is silent. Others have steps of their own. */
const PROCESSORS = new Map<string, { filter: Preparation['filter']; square?: true; crops?: true }>([
  ['ViT', { filter: 'bilinear', square: true }],
  ['DeiT', { filter: 'bicubic', square: true, crops: true }],
  ['Beit', { filter: 'bicubic', square: true }],
  ['Pvt', { filter: 'bicubic', square: true }],
  ['ConvNext', { filter: 'bicubic' }],
  ['Siglip', { filter: 'bicubic' }],
  ['CLIP', { filter: 'bicubic', crops: true }],
  ['Bit', { filter: 'bicubic', crops: true }],
  ['MobileNetV1', { filter: 'bilinear', crops: true }],
  ['MobileNetV2', { filter: 'bilinear', crops: true }],
]);
/** For the oldest files, which do not name their processor. */
const PROCESSOR_OF_MODEL = new Map([
  ['vit', 'ViT'],
  ['swin', 'ViT'],
  ['resnet', 'ConvNext'],
  ['convnext', 'ConvNext'],
]);
/** From this size on, ConvNeXt's processor squashes the picture instead of cropping it. */
const CONVNEXT_SQUASHES_FROM = 384;
const USUAL_CROP_SHARE = 0.875;

export const sizeOf = (size: number | Size): Size =>
  typeof size === 'number' ? { width: size, height: size } : size;

/** From transformers' `preprocessor_config.json`. `modelType` is from its `config.json`, if there is one. */
export function processorPreparation(json: unknown, modelType: unknown = 'vit'): Preparation {
  const source = 'preprocessor_config.json';
  const config = parsed(processorSchema, json, source);
  const implied = PROCESSOR_OF_MODEL.get(String(modelType)) ?? String(modelType);
  const type = config.image_processor_type ?? config.feature_extractor_type ?? implied;
  const family = type.replace(/(ImageProcessor|FeatureExtractor)\w*$/, '');
  const usual = PROCESSORS.get(family);
  if (!usual)
    throw new InputError(`${source} is for ${type}, whose steps are not supported. ${USE_THE_CONFIG}`);
  const needed = <Key extends keyof typeof config>(key: Key) => {
    const value = config[key];
    if (value !== undefined && value !== null) return value;
    throw new InputError(`${source} has no "${key}". Add it. Or else: ${USE_THE_CONFIG}`);
  };

  const size = config.do_resize === false ? undefined : needed('size');
  let resize =
    typeof size === 'object'
      ? 'shortest_edge' in size
        ? size.shortest_edge
        : size
      : size && usual.square
        ? sizeOf(size)
        : size;
  let crop = (config.do_center_crop ?? usual.crops) ? sizeOf(needed('crop_size')) : undefined;
  if (family === 'ConvNext' && typeof resize === 'number') {
    crop ??= sizeOf(resize);
    resize =
      resize < CONVNEXT_SQUASHES_FROM
        ? Math.floor(resize / (config.crop_pct ?? USUAL_CROP_SHARE))
        : sizeOf(resize);
  }
  const normalises = config.do_normalize !== false;
  return {
    source,
    resize,
    crop,
    rounding: 'down',
    filter: FILTERS[config.resample ?? FILTERS.indexOf(usual.filter)],
    scale: config.do_rescale === false ? 1 : (config.rescale_factor ?? 1 / 255),
    mean: normalises ? [needed('image_mean')].flat() : [0],
    std: normalises ? [needed('image_std')].flat() : [1],
  };
}

/** From the `pretrained_cfg` of timm's `config.json`, as timm prepares pictures for evaluation. */
export function timmPreparation(json: unknown): Preparation {
  const source = 'config.json';
  const config = parsed(timmSchema, json, `the pretrained_cfg of ${source}`);
  const [, height, width] = config.input_size;
  const [tall, wide] = [height, width].map((length) =>
    Math.floor(length / (config.crop_pct ?? USUAL_CROP_SHARE)),
  );
  const cover = config.crop_mode !== 'squash';
  return {
    source,
    resize: cover && tall === wide ? tall : { height: tall, width: wide, cover },
    crop: { height, width },
    rounding: 'even',
    filter: config.interpolation ?? 'bicubic',
    scale: 1 / 255,
    mean: [config.mean].flat(),
    std: [config.std].flat(),
  };
}
