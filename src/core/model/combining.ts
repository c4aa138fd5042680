import { encodeFeatures } from './features';
import type { Table } from '../table/table';
import type { Feature, Structure } from './model';
import { treeMargins } from './tree-margins';
import type { TreeEnsemble } from './trees';

/** Trees that split on values made from several inputs at once, as CatBoost's do on combinations of categories. */
export interface CombiningTrees extends Pick<Structure, 'link' | 'scale'> {
  /** What is taken from single inputs. */
  readonly features: readonly Feature[];
  /** The values that the trees compare, from those of the features. */
  combine(this: void, features: readonly Float64Array[]): Float64Array[];
  /** For each such value: the features that the library's own SHAP values credit with it. */
  readonly credited: readonly (readonly number[])[];
  readonly predictor: TreeEnsemble;
}

export const combinedValues = ({ combine, features }: CombiningTrees, rows: Table): Float64Array[] =>
  combine(encodeFeatures(features, rows));

export const combinedMargins = (trees: CombiningTrees, rows: Table): Float64Array =>
  treeMargins(trees.predictor, combinedValues(trees, rows), rows.rowCount);
