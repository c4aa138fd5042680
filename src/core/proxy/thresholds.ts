/** A proxy tells two groups apart at least this well, */
export const LEAST_REVEALING_AUC = 0.6;
/** and carries at least this share of the gap between them. */
export const LEAST_GAP_SHARE = 0.1;
