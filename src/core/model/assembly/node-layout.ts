// A packed node, as ../packed-forest.ts writes it and node.ts reads it. Both compile this file.

export const NODE_BYTES = 16;
/** A node's test is its column shifted by this, with flags below. */
export const COLUMN_SHIFT = 6;
export const SENDS_MISSING_LEFT = 1;
export const LOOKS_UP_CATEGORY = 2;
