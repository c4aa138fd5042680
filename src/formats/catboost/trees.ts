import type { SourceNode, SourceTree } from '../../core/model/ensemble-builder';
import { corrupt } from '../booster/validate';
import { readNestedNode, type Document } from './document';
import type { SplitFeatures } from './features';

type ObliviousTree = Document['oblivious_trees'][number];

/** Split `k` sets bit `k` of the leaf's index, so the last split is the root. Nodes are numbered as in a heap. */
function obliviousTree(
  tree: ObliviousTree,
  features: SplitFeatures,
  width: number,
  scale: number,
): SourceTree {
  const tests = (tree.splits ?? []).map((split) => features.testOf(split)).reverse();
  const leafCount = 2 ** tests.length;
  if (tree.leaf_values.length !== leafCount * width) throw corrupt('a tree has the wrong number of leaves');
  const firstLeaf = leafCount - 1;
  const covers = new Float64Array(firstLeaf + leafCount);
  for (let id = covers.length - 1; id >= 0; id--) {
    covers[id] =
      id >= firstLeaf ? (tree.leaf_weights?.[id - firstLeaf] ?? 0) : covers[2 * id + 1] + covers[2 * id + 2];
  }
  return {
    nodeCount: covers.length,
    node(id) {
      const cover = covers[0] > 0 ? covers[id] : undefined;
      if (id >= firstLeaf) {
        const values = new Array<number>(width);
        for (let i = 0; i < width; i++) values[i] = tree.leaf_values[(id - firstLeaf) * width + i] * scale;
        return { cover, values };
      }
      const { feature, threshold, missingLeft } = tests[31 - Math.clz32(id + 1)];
      return { feature, threshold, missingLeft, cover, left: 2 * id + 1, right: 2 * id + 2 };
    },
  };
}

/** The Depthwise and Lossguide policies save trees as nested objects. */
function nestedTree(root: unknown, features: SplitFeatures, scale: number): SourceTree {
  const queue = [root];
  const nodes: SourceNode[] = [];
  for (const saved of queue) {
    const node = readNestedNode(saved);
    if ('value' in node) {
      nodes.push({ cover: node.weight, values: Array.from(node.value, (value) => value * scale) });
    } else {
      nodes.push({ ...features.testOf(node.split), left: queue.length, right: queue.length + 1 });
      queue.push(node.left, node.right);
    }
  }
  for (const node of nodes.toReversed()) {
    if ('left' in node) node.cover = (nodes[node.left].cover ?? 0) + (nodes[node.right].cover ?? 0);
  }
  return { nodeCount: nodes.length, node: (id) => nodes[id] };
}

export function readTrees(document: Document, features: SplitFeatures): SourceTree[] {
  const [scale, { length: width }] = document.scale_and_bias;
  return [
    ...document.oblivious_trees.map((tree) => obliviousTree(tree, features, width, scale)),
    ...document.trees.map((root) => nestedTree(root, features, scale)),
  ];
}
