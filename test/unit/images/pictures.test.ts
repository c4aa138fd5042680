import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { overlaid, regionShares, stretched } from '../../../src/core/images/heat';
import { framed, tensorOf } from '../../../src/core/images/prepare';
import { resized } from '../../../src/core/images/resize';
import { superpixels } from '../../../src/core/images/superpixels';
import { seededRandom } from '../../../src/core/stats/random';
import { preparationOf } from '../../../src/runtime/media/image-reader';
import { loadPicture } from '../../../src/runtime/media/picture-file';
import { scratch } from '../../support/cli';

const fixture = (name: string) => readFileSync(join('test/parity/images/fixtures/pictures', name));
const load = (bytes: string | Uint8Array) => loadPicture(join(scratch({ 'a.png': bytes }), 'a.png'));
const OPEN = { channels: 3, channelsLast: false, height: null, width: null };

const side = fc.integer({ min: 1, max: 40 });
const anyPicture = fc.tuple(side, side, fc.nat()).map(([width, height, seed]) => {
  const random = seededRandom(seed);
  return { width, height, rgb: new Uint8Array(3 * width * height).map(() => 256 * random()) };
});

describe('files that cannot be used', () => {
  test.each([
    ['', /a\.png: The file is empty/],
    ['<svg xmlns="http://www.w3.org/2000/svg"/>', /not a PNG or JPEG/],
    [fixture('wide.png').subarray(0, 900), /PNG image is corrupt or cut short/],
    [fixture('baseline.jpg').subarray(0, -60), /JPEG image is corrupt or cut short/],
    [fixture('progressive.jpg').subarray(0, -60), /JPEG image is corrupt or cut short/],
    [fixture('baseline.jpg').subarray(0, 30), /JPEG image is corrupt or cut short/],
  ])('%#', (bytes, message) => expect(load(bytes)).rejects.toThrow(message));

  test('too many pixels, by the header alone', async () => {
    const png = fixture('rgb.png');
    png.writeUInt32BE(20_000, 16);
    png.writeUInt32BE(30_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    await expect(load(png)).rejects.toThrow(/20000 × 30000 pixels, and the limit is 100 million/);
    const jpeg = fixture('baseline.jpg');
    jpeg.writeUInt32BE(60_000 * 0x10001, jpeg.indexOf(Buffer.of(0xff, 0xc0)) + 5);
    await expect(load(jpeg)).rejects.toThrow(/60000 × 60000 pixels/);
  });

  test('a damaged byte gives a picture or a refusal', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom('palette.png', 'progressive.jpg'),
        fc.nat(),
        fc.nat(255),
        async (name, at, byte) => {
          const bytes = fixture(name);
          bytes[at % bytes.length] = byte;
          const read = await load(bytes).catch((error) => error);
          expect(read instanceof InputError || read.rgb.length === 3 * read.width * read.height).toBe(true);
        },
      ),
    ));

  test('a JPEG is read whatever its name', async () =>
    expect((await load(fixture('grey.jpg'))).width).toBe(19));
});

describe('preparation', () => {
  test.each([
    [{}, /Nothing says how this model wants its pixels scaled/],
    [{ preprocessor: { size: 8 }, config: { model_type: 'levit' } }, /for levit, whose steps/],
    [{ preprocessor: { size: 8 } }, /has no "image_mean"/],
    [{ preprocessor: { size: 8, image_mean: 0, image_std: [0] } }, /"image_std" is missing or has a value/],
    [{ preprocessor: { image_processor_type: 'EfficientNetImageProcessor' } }, /EfficientNet.*not supported/],
    [
      { config: { pretrained_cfg: { input_size: [3, 8, 8], mean: 0, std: 1, crop_mode: 'border' } } },
      /"crop_mode"/,
    ],
  ])('is never guessed: %j', (files, message) =>
    expect(() => preparationOf(files, undefined, OPEN)).toThrow(message),
  );

  test("refuses a size that is not the model's", () => {
    const picture = { width: 20, height: 10, rgb: new Uint8Array(600) };
    const preparation = preparationOf({}, { resize: 5, mean: 0, std: 1 }, OPEN);
    expect(() => framed(picture, preparation, { ...OPEN, width: 5, height: 5 })).toThrow(
      /10 × 5 pixels, but the model takes 5 × 5/,
    );
  });

  test('gives blue first to a BGR model', () => {
    const preparation = preparationOf({}, { scale: 1, mean: [1, 2, 3], std: 1, channels: 'bgr' }, OPEN);
    const { data } = tensorOf({ width: 1, height: 1, rgb: Uint8Array.of(10, 20, 30) }, preparation, OPEN);
    expect([...data]).toEqual([29, 18, 7]);
  });

  test('a window of a resized picture is that part of the whole', () =>
    fc.assert(
      fc.property(anyPicture, side, side, fc.nat(), fc.nat(), (picture, width, height, x, y) => {
        const [left, top] = [x % width, y % height];
        const { rgb } = resized(picture, { width, height }, 'bicubic');
        const window = resized(picture, { width, height }, 'bicubic', { left, top, width: 1, height: 1 });
        expect(window.rgb).toEqual(rgb.slice(3 * (top * width + left), 3 * (top * width + left + 1)));
      }),
    ));
});

describe('superpixels', () => {
  test('are numbered without gaps, and each is in one piece', () =>
    fc.assert(
      fc.property(anyPicture, (picture) => {
        const { width } = picture;
        const { labels, count } = superpixels(picture, 12);
        const parent = [...labels.keys()];
        const root = (pixel: number): number =>
          parent[pixel] === pixel ? pixel : (parent[pixel] = root(parent[pixel]));
        labels.forEach((label, pixel) => {
          for (const other of [pixel % width ? pixel - 1 : -1, pixel - width])
            if (labels[other] === label) parent[root(pixel)] = root(other);
        });
        expect([new Set(labels).size, Math.max(...labels) + 1]).toEqual([count, count]);
        expect(new Set(parent.map(root)).size).toBe(count);
      }),
    ));

  test('follow an edge that the grid does not', () => {
    const isInside = (pixel: number) => Math.hypot((pixel % 60) - 27, Math.floor(pixel / 60) - 33) < 17;
    const rgb = new Uint8Array(3 * 3600).map((_, at) => (isInside(Math.floor(at / 3)) ? 220 : 40));
    const { labels, count } = superpixels({ width: 60, height: 60, rgb }, 25);
    expect(count).toBeGreaterThan(15);
    expect(new Set(Array.from(labels, (label, pixel) => `${label} ${isInside(pixel)}`)).size).toBe(count);
  });
});

describe('heat', () => {
  test("is stretched as PyTorch's bilinear interpolation does it", () =>
    expect([
      ...(stretched({ width: 2, height: 1, values: [0, 4] }, { width: 4, height: 1 }).values as Float64Array),
    ]).toEqual([0, 1, 3, 4]));

  test('is shared out by region, in reading order', () => {
    const shares = regionShares({ width: 3, height: 3, values: [0, 0, 3, -1, 0, 0, 0, 0, 0] });
    expect([shares[2], shares[3]]).toEqual([
      { positive: 0.75, negative: 0 },
      { positive: 0, negative: 0.25 },
    ]);
    expect(regionShares({ width: 1, height: 1, values: [0] })).toEqual([]);
  });

  test('is orange for, blue against, and grey where there is none', () => {
    const { rgb } = overlaid(
      { width: 3, height: 1, rgb: new Uint8Array(9).fill(99) },
      { width: 3, height: 1, values: [1, -1, 0] },
    );
    expect([0, 3, 6].map((at) => Math.sign(rgb[at] - rgb[at + 2]))).toEqual([1, -1, 0]);
  });
});
