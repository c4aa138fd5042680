import { goesLeft, type TreeEnsemble } from './trees';

/** Margins row by row, from one array of values per feature. */
export function treeMargins(trees: TreeEnsemble, features: readonly Float64Array[], rowCount: number) {
  const { base, feature, right, leafValues, leafWidth } = trees;
  const width = base.length;
  const margins = new Float64Array(rowCount * width);
  for (let row = 0; row < rowCount; row++) margins.set(base, row * width);
  trees.treeMargin.forEach((margin, tree) => {
    for (let row = 0; row < rowCount; row++) {
      let node = trees.treeStart[tree];
      while (feature[node] >= 0)
        node = goesLeft(trees, node, features[feature[node]][row]) ? node + 1 : right[node];
      for (let i = 0; i < leafWidth; i++) margins[row * width + margin + i] += leafValues[right[node] + i];
    }
  });
  return margins;
}
