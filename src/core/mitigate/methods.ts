export const MITIGATED_CRITERIA = [
  'demographic-parity',
  'equal-opportunity',
  'equalized-odds',
  'fpr-parity',
  'fnr-parity',
  'predictive-parity',
] as const;
export type MitigatedCriterion = (typeof MITIGATED_CRITERIA)[number];

/** When each method acts, relative to training. */
export const STAGES = {
  reweigh: 'before',
  oversample: 'before',
  undersample: 'before',
  decorrelate: 'before',
  'drop-proxies': 'before',
  'grid-search': 'during',
  reductions: 'during',
  search: 'during',
  'single-threshold': 'after',
  thresholds: 'after',
} as const;

export type Method = keyof typeof STAGES;
export type Stage = (typeof STAGES)[Method];
export const METHODS = Object.keys(STAGES) as Method[];

/** Thresholds that no score reaches, and that every score does. JSON has no infinities. */
export const NOBODY = 1e308;
export const EVERYONE = -NOBODY;

/** One of several choices, drawn afresh for each decision. A deterministic rule has just one. */
export type Mixed<Choice> = readonly (Choice & { readonly share: number })[];

/** A change to the training. Groups are numbered as in the result. */
export type Change =
  | { readonly kind: 'reweigh' | 'oversample' | 'undersample' | 'decorrelate' }
  | { readonly kind: 'drop'; readonly columns: readonly string[] }
  /** Rounds down to a multiple of `step`. */
  | { readonly kind: 'coarsen'; readonly column: string; readonly step: number }
  | { readonly kind: 'settings'; readonly values: Readonly<Record<string, number>> }
  /** `gains[2 × group + label]`: what a positive decision is worth there. Its sign is the label to learn. */
  | { readonly kind: 'costs'; readonly models: Mixed<{ readonly gains: readonly number[] }> };

/** What an option does, in enough detail to apply it. */
export type Remedy =
  /** `cutoff` is the score from which the retrained model selects as many people as today's. */
  | {
      readonly kind: 'retrain';
      readonly changes: readonly Change[];
      readonly cutoff?: number;
      readonly givesProbabilities?: boolean;
    }
  | { readonly kind: 'threshold'; readonly threshold: number }
  | { readonly kind: 'thresholds'; readonly groups: readonly Mixed<{ readonly threshold: number }>[] };

/** An option's id is its method and a number. */
export const methodOf = (id: string): Method | undefined => METHODS.find((name) => id.startsWith(`${name}-`));

export const takesWeights = (estimator: string): boolean =>
  !/Neighbors|NearestCentroid|DiscriminantAnalysis|GaussianProcess/.test(estimator);
