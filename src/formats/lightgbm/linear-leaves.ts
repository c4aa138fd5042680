import { goesLeft, type TreeEnsemble } from '../../core/model/trees';
import { corrupt } from '../booster/validate';
import { numbers, type Section } from './document';

/** A leaf of a `linear_tree` model. */
export interface LinearLeaf {
  readonly constant: number;
  readonly features: readonly number[];
  readonly weights: readonly number[];
  /** Used when one of the features is missing. */
  readonly fallback: number;
}

export function readLinearLeaves(tree: Section, featureCount: number): LinearLeaf[] {
  const [constants, counts, features, weights] = [
    'leaf_const',
    'num_features',
    'leaf_features',
    'leaf_coeff',
  ].map((key) => numbers(tree, key));
  const inRange = (feature: number) => Number.isInteger(feature) && feature >= 0 && feature < featureCount;
  if (!features.every(inRange) || weights.length !== features.length)
    throw corrupt('a linear leaf is damaged');
  let end = 0;
  return numbers(tree, 'leaf_value').map((fallback, leaf) => {
    const start = end;
    end += counts.at(leaf) ?? 0;
    const constant = constants.at(leaf) ?? fallback;
    return { constant, fallback, features: features.slice(start, end), weights: weights.slice(start, end) };
  });
}

/** Margins row by row, from trees whose leaf values index `leaves[tree]`. */
export function linearLeafMargins(
  trees: TreeEnsemble,
  leaves: readonly (readonly LinearLeaf[])[],
  values: readonly Float64Array[],
  rowCount: number,
): Float64Array {
  const width = trees.base.length;
  const margins = new Float64Array(rowCount * width);
  trees.treeMargin.forEach((margin, tree) => {
    for (let row = 0; row < rowCount; row++) {
      let node = trees.treeStart[tree];
      while (trees.feature[node] >= 0) {
        node = goesLeft(trees, node, values[trees.feature[node]][row]) ? node + 1 : trees.right[node];
      }
      const { constant, features, weights, fallback } = leaves[tree][trees.leafValues[trees.right[node]]];
      let sum = constant;
      for (let i = 0; i < features.length; i++) sum += weights[i] * values[features[i]][row];
      margins[row * width + margin] += Number.isNaN(sum) ? fallback : sum;
    }
  });
  return margins;
}
