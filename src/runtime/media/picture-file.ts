import * as magick from '@imagemagick/magick-wasm';
import { readFile, stat } from 'node:fs/promises';
import { blaming, InputError, messageOf } from '../../core/errors';
import type { Picture } from '../../core/images/picture';
import { MAGICK_WASM } from './magick-wasm';

const MAX_PIXELS = 100e6;
const MAX_FILE_BYTES = 256 * 2 ** 20;
/** libjpeg fills in what it cannot read and only warns. Other warnings are about metadata or padding. */
const LOST_PIXELS = /premature end|bad huffman|bad arithmetic|instead of RST/i;

let starting: Promise<void> | undefined;
const started = () => (starting ??= readFile(MAGICK_WASM).then((wasm) => magick.initializeImageMagick(wasm)));

/** Naming the format keeps ImageMagick's other decoders away from the file. */
function formatOf(bytes: Buffer): 'PNG' | 'JPEG' {
  const head = bytes.toString('latin1', 0, 4);
  if (head === '\x89PNG') return 'PNG';
  if (head.startsWith('\xff\xd8\xff')) return 'JPEG';
  throw new InputError(bytes.length === 0 ? 'The file is empty.' : 'This is not a PNG or JPEG image.');
}

function decode(bytes: Buffer): Picture {
  const format = formatOf(bytes);
  const settings = new magick.MagickReadSettings({ format });
  const corrupt = (error: unknown) =>
    new InputError(
      `The ${format} image is corrupt or cut short (${messageOf(error).replace(/\s*[`@].*/s, '')}).`,
    );
  const image = magick.MagickImage.create();
  const warnings: Error[] = [];
  image.onWarning = ({ error }) => void warnings.push(error, ...error.relatedErrors);
  try {
    image.ping(bytes, settings);
    if (image.width * image.height > MAX_PIXELS)
      throw new InputError(
        `The image has ${image.width} × ${image.height} pixels, and the limit is ${MAX_PIXELS / 1e6} million.`,
      );
    image.read(bytes, settings);
    const loss = warnings.find(({ message }) => LOST_PIXELS.test(message));
    if (loss) throw corrupt(loss);
    image.autoOrient();
    if (image.colorSpace === magick.ColorSpace.CMYK) image.colorSpace = magick.ColorSpace.sRGB;
    const { width, height } = image;
    return {
      width,
      height,
      rgb: image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, 'RGB')!),
    };
  } catch (error) {
    throw error instanceof magick.MagickError ? corrupt(error) : error;
  } finally {
    image.dispose();
  }
}

/** Upright, and without its transparency or colour profile, as Pillow's `convert("RGB")` gives it. */
export const loadPicture = (path: string): Promise<Picture> =>
  blaming(path, async () => {
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isFile()) throw new InputError('There is no such file.');
    if (stats.size > MAX_FILE_BYTES)
      throw new InputError(`The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MB.`);
    const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
      throw new InputError(`The file cannot be read (${error.code}).`);
    });
    await started();
    return decode(bytes);
  });

/** In base64. `comment` goes near the start of the file. */
export async function pngOf({ width, height, rgb }: Picture, comment: string | null = null): Promise<string> {
  await started();
  const settings = new magick.MagickReadSettings({ format: 'RGB', width, height, depth: 8 });
  return magick.ImageMagick.read(rgb, settings, (image) => {
    image.comment = comment;
    image.settings.setDefine('png:exclude-chunks', 'date,time');
    return image.write('PNG24', (bytes) => Buffer.from(bytes).toString('base64'));
  });
}
