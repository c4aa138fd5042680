/** Work between checkpoints, in rough processor cycles: a few milliseconds. The host compiles this file too. */
export const SLICE_CYCLES = 2e7;

/** The most rows that walk a tree together. Fewer than the fewest go one by one. */
export const BAND_ROWS = 32;
export const FEWEST_BAND_ROWS = 4;
/** A band's memory grows with a path's players times its depth. */
export const LONGEST_BAND_PATH = 64;
