export const MAX_INPUT_SIDE = 4096;

/** For resizing, in the order of Pillow's numbers for them. */
export const FILTERS = ['nearest', 'lanczos', 'bilinear', 'bicubic', 'box', 'hamming'] as const;
export type Filter = (typeof FILTERS)[number];

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Red, green and blue for each pixel, row by row. */
export interface Picture extends Size {
  readonly rgb: Uint8Array;
}

/** A number for each cell of a grid that covers a picture, row by row. */
export interface Heat extends Size {
  readonly values: ArrayLike<number>;
}

/** Pillow's rule for turning a colour grey (ITU-R 601). */
export const lumaAt = (rgb: Uint8Array, pixel: number): number =>
  (rgb[3 * pixel] * 19595 + rgb[3 * pixel + 1] * 38470 + rgb[3 * pixel + 2] * 7471 + 0x8000) >> 16;
