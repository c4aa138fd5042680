import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { framed, tensorOf } from '../../../src/core/images/prepare';
import { preparationOf } from '../../../src/runtime/media/image-reader';
import { loadPicture } from '../../../src/runtime/media/picture-file';

const FIXTURES = join(__dirname, 'fixtures');
const { formats, prepared } = JSON.parse(readFileSync(join(FIXTURES, 'pictures.json'), 'utf8'));
const bytesOf = (base64: string) => Uint8Array.from(Buffer.from(base64, 'base64'));
const largestGap = (ours: ArrayLike<number>, theirs: ArrayLike<number>) =>
  Math.max(...Array.from(theirs, (value, at) => Math.abs(value - ours[at])));

describe('decoding, against Pillow', () => {
  test.each(Object.keys(formats))('%s', async (name) => {
    const { rgb, ...size } = await loadPicture(join(FIXTURES, 'pictures', name));
    expect(size).toEqual({ width: formats[name].width, height: formats[name].height });
    // Sixteen bits are rounded to eight here, and cut off there.
    expect(largestGap(rgb, bytesOf(formats[name].rgb))).toBeLessThanOrEqual(name.includes('16-bit') ? 1 : 0);
  });
});

describe('preparation, against transformers, timm and torchvision', () => {
  test.each<any>(prepared)('$name on $file', async ({ name, file, side = {}, image, dims, values }) => {
    const layout = { channels: dims[0], channelsLast: false, height: null, width: null };
    const preparation = preparationOf(side, image, layout);
    const picture = framed(await loadPicture(join(FIXTURES, 'pictures', file)), preparation, layout);
    const tensor = tensorOf(picture, preparation, layout);
    expect(tensor.dims).toEqual([1, ...dims]);
    // Steps in another order round differently, by a level: torchvision turns grey before it resizes, and
    // Pillow 13 resizes the height first where that shrinks much more than the width.
    const isReordered = name === 'grey' || (name === 'ViT' && file === 'tall.png');
    const tolerance = isReordered ? 1.01 / 255 / preparation.std[0] : 1e-5;
    expect(largestGap(tensor.data, new Float32Array(bytesOf(values).buffer))).toBeLessThan(tolerance);
  });
});
