/** Work between checkpoints, in rough processor cycles: a few milliseconds. The kernel compiles this file too. */
export const SLICE_CYCLES = 2e7;
