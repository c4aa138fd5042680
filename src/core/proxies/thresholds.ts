/** A proxy tells two groups apart at least this well, */
export const LEAST_REVEALING_AUC = 0.6;
/** and carries at least this share of the gap between them. */
export const LEAST_GAP_SHARE = 0.1;
/** A pair reveals a group only jointly when it beats the better of its columns by this much AUC. */
export const LEAST_JOINT_GAIN = 0.1;
/** The model uses a pair jointly only when each of its columns carries at least this share. */
export const LEAST_PARTNER_SHARE = 0.025;
