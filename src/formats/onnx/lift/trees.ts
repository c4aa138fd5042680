import { below, float32AtMost } from '../../../core/model/thresholds';
import { buildEnsemble, type SourceNode, type SourceTree } from '../../../core/model/ensemble-builder';
import type { TreeEnsemble } from '../../../core/model/trees';
import { MAX_CLASSES } from '../../booster/validate';
import type { Operation } from '../graph';
import { weightPrefix, type TreeTable } from '../tree-table';
import type { Term } from './values';

/** Shared subtrees are copied. Past this many copies per node, the model stays a black box. */
const MAX_GROWTH = 8;

/** The weights of each leaf, as pairs of output and weight. */
function readLeaves(operation: Operation, { weightNodes, whenTrue }: TreeTable) {
  const prefix = weightPrefix(operation);
  const byPosition = operation.type === 'TreeEnsemble';
  const ids = operation.numbers(byPosition ? 'leaf_targetids' : `${prefix}_ids`);
  const weights = operation.numbers(byPosition ? 'leaf_weights' : `${prefix}_weights`);
  const classCount = operation.cells('classlabels_strings', 'classlabels_int64s').length;
  // A binary classifier whose weights all have one class id scores its second class, whichever the id.
  const oneScore = classCount === 2 && ids.every((id) => id === ids[0]);
  const width = oneScore ? 1 : classCount || operation.number('n_targets', 1);
  // Each leaf's entries as a linked list, ended by -1: an array for each would be most of a forest's loading.
  const firstEntry = new Int32Array(whenTrue.length).fill(-1);
  const nextEntry = new Int32Array(weightNodes.length);
  for (let entry = weightNodes.length - 1; entry >= 0; entry--) {
    nextEntry[entry] = firstEntry[weightNodes[entry]];
    firstEntry[weightNodes[entry]] = entry;
  }
  return {
    width,
    weights,
    outputs: oneScore ? ids.map(() => 0) : ids,
    firstEntry,
    nextEntry,
  };
}

/** The values that make each test of membership or equality true. */
function readMembers(operation: Operation, { modes }: TreeTable, thresholds: readonly number[]) {
  const members = new Map<number, number[]>();
  const listed = operation.numbers('membership_values');
  let start = 0;
  modes.forEach((mode, node) => {
    if (mode === 'BRANCH_EQ' || mode === 'BRANCH_NEQ') members.set(node, [thresholds[node]]);
    if (mode !== 'BRANCH_MEMBER') return;
    let end = start;
    while (end < listed.length && !Number.isNaN(listed[end])) end++;
    members.set(node, listed.slice(start, end));
    start = end + 1;
  });
  return members;
}

/** The features that some node tests for equality or membership. */
export const categoricalFeatures = (operation: Operation, { modes }: TreeTable) =>
  new Set(
    operation
      .numbers('nodes_featureids')
      .filter((_, node) => ['BRANCH_EQ', 'BRANCH_NEQ', 'BRANCH_MEMBER'].includes(modes[node])),
  );

function readSplits(operation: Operation, table: TreeTable, terms: readonly Term[]) {
  const { modes, whenTrue, whenFalse } = table;
  const features = operation.numbers('nodes_featureids');
  const thresholds = operation.numbers(operation.type === 'TreeEnsemble' ? 'nodes_splits' : 'nodes_values');
  const missingIsTrue = operation.numbers('nodes_missing_value_tracks_true');
  const members = readMembers(operation, table, thresholds);

  /** A run of equality tests with one outcome is a single categorical split. */
  function run(node: number): number[] {
    const nodes = [node];
    if (modes[node] !== 'BRANCH_EQ') return nodes;
    const continues = (next: number) =>
      modes[next] === 'BRANCH_EQ' && features[next] === features[node] && whenTrue[next] === whenTrue[node];
    for (let next = whenFalse[node]; continues(next); next = whenFalse[next]) nodes.push(next);
    return nodes;
  }
  const trueIsRight = (node: number) => modes[node] === 'BRANCH_GT' || modes[node] === 'BRANCH_GTE';

  return {
    liftable: [...members.values()].every((values) =>
      values.every((value) => Number.isInteger(value) && value >= 0),
    ),
    children: (node: number) =>
      trueIsRight(node) ? [whenFalse[node], whenTrue[node]] : [whenTrue[node], whenFalse[run(node).at(-1)!]],
    split(node: number, left: number): SourceNode {
      const [feature, right] = [features[node], left + 1];
      if (members.has(node)) {
        const membersLeft = modes[node] !== 'BRANCH_NEQ';
        const missingLeft = !membersLeft || run(node).some((test) => missingIsTrue[test]);
        return {
          feature,
          left,
          right,
          missingLeft,
          membersLeft,
          categories: run(node).flatMap((test) => members.get(test)!),
        };
      }
      const strict = modes[node] === 'BRANCH_LT' || modes[node] === 'BRANCH_GTE';
      const limit = strict ? below(thresholds[node]) : thresholds[node];
      const threshold = terms.at(feature)?.float32 ? float32AtMost(limit) : limit;
      return {
        feature,
        left,
        right,
        threshold,
        missingLeft: Boolean(missingIsTrue[node]) !== trueIsRight(node),
      };
    },
  };
}

/** How much of the sum over trees counts, or undefined where trees are not added up. */
function treeWeight(operation: Operation, treeCount: number): number | undefined {
  // `TreeEnsemble` numbers the functions.
  const aggregate = operation.text('aggregate_function', 'SUM');
  if (aggregate === 'AVERAGE' || aggregate === '0') return 1 / treeCount;
  return aggregate === 'SUM' || aggregate === '1' ? 1 : undefined;
}

export function liftTrees(
  operation: Operation,
  table: TreeTable,
  terms: readonly Term[],
): TreeEnsemble | undefined {
  const { width, weights, outputs, firstEntry, nextEntry } = readLeaves(operation, table);
  const splits = readSplits(operation, table, terms);
  const weight = treeWeight(operation, table.roots.length);
  if (!splits.liftable || weight === undefined || width > MAX_CLASSES) return undefined;

  // Each tree's nodes breadth first, so that a split's children are neighbours.
  const layouts: { nodes: number[]; leftOf: number[]; served: Set<number> }[] = [];
  let budget = MAX_GROWTH * table.whenTrue.length;
  for (const root of table.roots) {
    const layout = { nodes: [root], leftOf: [] as number[], served: new Set<number>() };
    for (const node of layout.nodes) {
      if (budget-- < 0) return undefined;
      layout.leftOf.push(layout.nodes.length);
      if (table.whenTrue[node] >= 0) layout.nodes.push(...splits.children(node));
      else for (let at = firstEntry[node]; at >= 0; at = nextEntry[at]) layout.served.add(outputs[at]);
    }
    layouts.push(layout);
  }

  const leafWidth = layouts.every(({ served }) => served.size <= 1) ? 1 : width;
  const sources = layouts.map(({ nodes, leftOf, served }): SourceTree => {
    const [margin = 0] = leafWidth === 1 ? served : [];
    return {
      nodeCount: nodes.length,
      margin,
      node(id) {
        if (table.whenTrue[nodes[id]] >= 0) return splits.split(nodes[id], leftOf[id]);
        const values = new Array<number>(leafWidth).fill(0);
        for (let at = firstEntry[nodes[id]]; at >= 0; at = nextEntry[at])
          values[outputs[at] - margin] += weights[at] * weight;
        return { values };
      },
    };
  });
  const saved = operation.numbers('base_values');
  const base = Array.from({ length: width }, (_, i) => saved.at(i - width) ?? 0);
  return buildEnsemble(sources, { base, featureCount: terms.length, leafWidth });
}
