import { allPairCount, cheapPairCount } from './design';

/** The most model rows spent on one explained row to make its answer exact. */
const EXACT_MODEL_ROWS = 2 ** 17;
/** What a sampled answer aims to spend. */
const SAMPLED_MODEL_ROWS = 2 ** 14;
const FEWEST_BASELINES = 100;

/** How one row of a black box is explained. */
export interface Plan {
  /** Whether every coalition is evaluated. */
  readonly enumerate: boolean;
  readonly wholeBackground: boolean;
  readonly baselineCount: number;
  /** Comparisons per baseline. Their spread is the standard error when the background is whole. */
  readonly repeats: number;
}

/** `share` is the model's `budgetShare`. */
export function planFor(players: number, backgroundRows: number, share: number): Plan {
  const fewest = Math.min(backgroundRows, FEWEST_BASELINES);
  const enumerationRows = 2 * allPairCount(players) + 1;
  const enumerate = enumerationRows * fewest <= EXACT_MODEL_ROWS;
  const comparisonRows = enumerate ? enumerationRows : 2 * cheapPairCount(players);
  const affordable = Math.floor((share * SAMPLED_MODEL_ROWS) / comparisonRows);
  const wholeBackground = enumerate
    ? enumerationRows * backgroundRows <= EXACT_MODEL_ROWS
    : backgroundRows <= Math.max(affordable / 2, FEWEST_BASELINES);
  const baselineCount = wholeBackground ? backgroundRows : Math.max(affordable, FEWEST_BASELINES);
  const repeats = wholeBackground && !enumerate ? Math.max(Math.floor(affordable / baselineCount), 2) : 1;
  return { enumerate, wholeBackground, baselineCount, repeats };
}
