import type { Training } from '../../protocol/audit';
import type { Fit } from '../../script/analysis';

/** A fit with its files found. */
export interface LocatedFit {
  readonly fit: Fit;
  readonly index: number;
  readonly models: readonly string[];
  /** Whether the script saves no other model than this fit's first. */
  readonly isAlone?: boolean;
  /** Set when a file that it may have been saved to holds another fit's model. */
  readonly isOutdone?: boolean;
  readonly training?: Training;
}

const LIBRARY_OF_CLASS = [
  ['XGB', 'XGBoost'],
  ['LGBM', 'LightGBM'],
  ['CatBoost', 'CatBoost'],
];

export function isDescribedBy(description: string, { estimator = '' }: Fit): boolean {
  const name = LIBRARY_OF_CLASS.find(([prefix]) => estimator.startsWith(prefix))?.[1] ?? estimator;
  return description.split(/[\s,]+/).includes(name);
}
