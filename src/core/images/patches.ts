import { stridesOf } from './prepare';
import { superpixels, type Superpixels } from './superpixels';
import { chancesOf } from '../neural/classes';
import type { Parts } from '../explain/parts/parts';
import { logitsOf, type ImageInput } from './input';

const PATCHES = 49;
/** A few images of ImageNet's size. Larger batches fall out of the processor's cache. */
const BATCH_NUMBERS = 2 ** 19;
const MOST_BATCH = 64;

export interface Patches extends Parts, Superpixels {}

/** The image's superpixels, scored by the probability of a class. A removed one is zero in the model's input. */
export function patchesOf(
  input: ImageInput,
  classIndex: number,
  found = superpixels(input.picture, PATCHES),
): Patches {
  const { head, layout, tensor } = input;
  const { labels } = found;
  const size = tensor.data.length;
  const stride = stridesOf(layout, labels.length);
  const partOf = new Int32Array(size);
  for (let channel = 0; channel < layout.channels; channel++)
    labels.forEach((part, pixel) => (partOf[pixel * stride.pixel + channel * stride.channel] = part));
  return {
    ...found,
    batch: Math.max(1, Math.min(MOST_BATCH, Math.floor(BATCH_NUMBERS / size))),
    async score(masks) {
      const images = new Float32Array(masks.length * size);
      const whole = tensor.data;
      masks.forEach((mask, nth) => {
        for (let at = 0; at < size; at++) images[nth * size + at] = mask[partOf[at]] * whole[at];
      });
      const logits = await logitsOf(input, images);
      return masks.map(
        (_, nth) => chancesOf(head, logits.subarray(nth * head.width, (nth + 1) * head.width))[classIndex],
      );
    },
  };
}
