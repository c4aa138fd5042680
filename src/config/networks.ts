import * as z from 'zod/mini';
import { FILTERS, MAX_INPUT_SIDE } from '../core/images/picture';
import { described, name, optional } from './fields';

const side = () => z.int().check(z.gte(1), z.lte(MAX_INPUT_SIDE));
const size = () => z.union([side(), z.tuple([side(), side()])]);
const perChannel = (number: z.ZodMiniNumber<number>) =>
  z.union([number, z.array(number).check(z.minLength(1), z.maxLength(3))]);

const imageSchema = z.strictObject({
  resize: optional(
    size(),
    "The length of the shorter side, or [height, width]. The model's own size by default.",
  ),
  crop: optional(size(), 'The side, or [height, width], of the centre that is kept after resizing.'),
  resample: optional(z.enum(FILTERS), "Pillow's filter for resizing. Bilinear by default."),
  scale: optional(
    z.number().check(z.gt(0)),
    'What pixel values from 0 to 255 are multiplied by. 1/255 by default.',
  ),
  mean: described(
    perChannel(z.number()),
    'Subtracted after scaling, for all channels or for each. 0 for none.',
  ),
  std: described(perChannel(z.number().check(z.gt(0))), 'What the result is divided by. 1 for none.'),
  channels: optional(z.enum(['rgb', 'bgr']), 'The order in which the model takes colours. RGB by default.'),
});

export const networkSettings = {
  image: optional(imageSchema, "How an image model's input is prepared, in place of the files beside it."),
  classes: optional(
    z.array(name()),
    "The names of an image or text model's classes, in order, in place of its config.json's.",
  ),
};

export type ImageSettings = z.infer<typeof imageSchema>;
/** What a person says of an image or text model that its files do not. */
export type NetworkSettings = z.infer<z.ZodMiniObject<typeof networkSettings>>;
