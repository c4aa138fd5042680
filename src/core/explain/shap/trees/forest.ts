import { kernelModel, sharedBytes, type KernelModel } from '../../../model/kernel';
import type { Feature } from '../../../model/model';
import { packForest, type PackedForest } from '../../../model/packed-forest';
import type { TreeEnsemble } from '../../../model/trees';
import { contrasted, type ExplainedMargin } from '../margin';
import { betaTable, gaussRules } from './integrals';

interface Tree {
  readonly root: number;
  readonly end: number;
  /** The most distinct players on one of its paths. */
  readonly longestPath: number;
}

/** The trees that add to the explained margin, ready for the kernel. */
export interface Forest {
  readonly features: readonly Feature[];
  readonly ensemble: TreeEnsemble;
  readonly packed: PackedForest;
  readonly model: KernelModel;
  readonly playerCount: number;
  readonly trees: readonly Tree[];
  readonly longestPath: number;
  /** Per node: the distinct players on a leaf's path, or -1 for a split. */
  readonly pathLengths: Int16Array;
  /** The margin before any tree. */
  readonly offset: number;
  /** The trees' mean under their covers. */
  readonly coverMean: number;
}

export function prepareForest(ensemble: TreeEnsemble, margin: ExplainedMargin): Forest {
  const { feature, right, cover, leafValues, leafWidth, treeStart } = ensemble;
  const playerOf = Int32Array.from(margin.structure.features, ({ input }) => input);
  const amounts = new Float64Array(new SharedArrayBuffer(8 * feature.length));
  const pathLengths = new Int16Array(feature.length).fill(-1);
  // Per player: the node just below its last test on the way here, or 0 when it has had none.
  const lastTested = new Int32Array(margin.inputCount);
  const splitList = new Int32Array(new SharedArrayBuffer(4 * feature.length));
  const treeList: number[] = [];
  let listed = 0;
  let root = 0;
  let firstMargin = 0;
  let longestPath = 0;

  /** Fills in a subtree, and returns its mean under the covers. */
  function survey(node: number, length: number): number {
    if (feature[node] < 0) {
      for (let i = 0; i < leafWidth; i++)
        amounts[node] += margin.contrast[firstMargin + i] * leafValues[right[node] + i];
      pathLengths[node] = length;
      longestPath = Math.max(longestPath, length);
      return amounts[node];
    }
    const total = cover ? cover[node + 1] + cover[right[node]] : 0;
    // No training row came this way, so neither side is the likelier.
    const share = (amounts[node] = total > 0 ? cover![node + 1] / total : 0.5);
    const player = playerOf[feature[node]];
    const earlier = lastTested[player];
    splitList[listed++] = node;
    splitList[listed++] = earlier || root;
    const below = earlier ? length : length + 1;
    const leftMean = survey((lastTested[player] = node + 1), below);
    const rightMean = survey((lastTested[player] = right[node]), below);
    lastTested[player] = earlier;
    return share * leftMean + (1 - share) * rightMean;
  }

  const trees: Tree[] = [];
  let coverMean = 0;
  ensemble.treeMargin.forEach((first, tree) => {
    if (!margin.contrast.subarray(first, first + leafWidth).some(Boolean)) return;
    [root, firstMargin, longestPath] = [treeStart[tree], first, 0];
    const firstSplit = listed / 2;
    coverMean += survey(root, 0);
    trees.push({ root, end: treeStart[tree + 1], longestPath });
    treeList.push(root, treeStart[tree + 1], longestPath, firstSplit);
  });
  const longest = trees.reduce((most, tree) => Math.max(most, tree.longestPath), 0);
  const packed = packForest(ensemble);
  const columnPlayers = Int32Array.from(packed.columns, (column) => playerOf[column.feature]);
  const constants = [Int32Array.from(treeList), columnPlayers, gaussRules(longest), betaTable(longest)].map(
    sharedBytes,
  );
  return {
    features: margin.structure.features,
    ensemble,
    packed,
    model: kernelModel(packed.nodes, packed.leftCategories, amounts, splitList, ...constants),
    playerCount: margin.inputCount,
    trees,
    longestPath: longest,
    pathLengths,
    offset: contrasted(margin, ensemble.base),
    coverMean,
  };
}
