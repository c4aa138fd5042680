import { encodeFeatures } from '../../model/features';
import { goesLeft, type TreeEnsemble } from '../../model/trees';
import type { Reference } from '../local/points';
import type { ExplainedMargin } from '../shap/margin';

export const childOf = (trees: TreeEnsemble, node: number, value: number): number =>
  goesLeft(trees, node, value) ? node + 1 : trees.right[node];

/** The weight of the data in each leaf, for files that kept no record of the training rows. */
function leafCovers(trees: TreeEnsemble, margin: ExplainedMargin, { rows, weights }: Reference) {
  const features = encodeFeatures(margin.structure.features, rows);
  const covers = new Float64Array(trees.feature.length);
  for (const root of trees.treeStart.subarray(0, -1)) {
    for (let row = 0; row < rows.rowCount; row++) {
      let node = root;
      while (trees.feature[node] >= 0) node = childOf(trees, node, features[trees.feature[node]][row]);
      covers[node] += weights?.[row] ?? 1;
    }
  }
  return covers;
}

/** Per node, the mean of what its leaves add to the explained margin. */
export function nodeMeans(trees: TreeEnsemble, margin: ExplainedMargin, data: Reference): Float64Array {
  const { treeStart, treeMargin, feature, right, leafValues, leafWidth } = trees;
  const covers = trees.cover?.slice() ?? leafCovers(trees, margin, data);
  const means = new Float64Array(feature.length);
  treeMargin.forEach((first, tree) => {
    for (let node = treeStart[tree + 1] - 1; node >= treeStart[tree]; node--) {
      if (feature[node] < 0) {
        for (let i = 0; i < leafWidth; i++)
          means[node] += margin.contrast[first + i] * leafValues[right[node] + i];
        continue;
      }
      covers[node] = covers[node + 1] + covers[right[node]];
      const leftShare = covers[node] > 0 ? covers[node + 1] / covers[node] : 0.5;
      means[node] = leftShare * means[node + 1] + (1 - leftShare) * means[right[node]];
    }
  });
  return means;
}
