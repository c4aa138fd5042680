import { float32Below } from '../../core/model/thresholds';
import { buildEnsemble, type SourceTree } from '../../core/model/ensemble-builder';
import type { TreeEnsemble } from '../../core/model/trees';
import { corrupt } from '../booster/validate';
import type { Forest, Tree } from './document';

function sourceTree(tree: Tree, margin: number, weight: number, leafWidth: number): SourceTree {
  const { left_children: left, right_children: right, split_conditions: conditions } = tree;
  const categoryRun = new Map(Array.from(tree.categories_nodes, (node, run) => [node, run]));

  function leafValues(id: number): number[] {
    if (leafWidth === 1) return [Math.fround(conditions[id]) * weight];
    // 3.2 moved vector leaves out of `base_weights`.
    const [values, slot] = tree.leaf_weights ? [tree.leaf_weights, right[id]] : [tree.base_weights, id];
    return Array.from({ length: leafWidth }, (_, i) => Math.fround(values[slot * leafWidth + i]) * weight);
  }

  function categories(run: number): number[] {
    const start = tree.categories_segments[run];
    const length = tree.categories_sizes[run];
    if (!(start >= 0 && length >= 0 && start + length <= tree.categories.length)) {
      throw corrupt('a categorical split points outside its list of categories');
    }
    return Array.from({ length }, (_, i) => tree.categories[start + i]);
  }

  return {
    nodeCount: left.length,
    margin,
    node(id) {
      const cover = tree.sum_hessian?.[id];
      if (left[id] === -1) return { cover, values: leafValues(id) };
      const feature = tree.split_indices[id];
      const gain = tree.loss_changes?.[id];
      const missingLeft = Boolean(tree.default_left[id]);
      const run = categoryRun.get(id);
      return run === undefined
        ? {
            cover,
            gain,
            feature,
            missingLeft,
            left: left[id],
            right: right[id],
            threshold: float32Below(conditions[id]),
          }
        : {
            cover,
            gain,
            feature,
            missingLeft,
            left: left[id],
            right: right[id],
            categories: categories(run),
            membersLeft: false,
          };
    },
  };
}

/** The first `rounds` rounds, or all of them. */
export function readTrees(
  forest: Forest,
  base: number[],
  featureCount: number,
  rounds = Infinity,
): TreeEnsemble {
  const leafWidth = Math.max(1, forest.trees.at(0)?.tree_param.size_leaf_vector ?? 1);
  const treeCount = forest.iteration_indptr
    ? forest.iteration_indptr[rounds]
    : rounds * base.length * forest.gbtree_model_param.num_parallel_tree;
  if (forest.tree_info.length !== forest.trees.length)
    throw corrupt('it lists more or fewer trees than it holds');
  const sources = forest.trees
    .slice(0, treeCount)
    .map((tree, i) =>
      sourceTree(tree, forest.tree_info[i], forest.weight_drop ? forest.weight_drop[i] : 1, leafWidth),
    );
  return buildEnsemble(sources, { base, featureCount, leafWidth });
}
