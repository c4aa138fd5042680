/** Work between checkpoints, in rough processor cycles: a few milliseconds. The host compiles this file too. */
export const SLICE_CYCLES = 2e7;
