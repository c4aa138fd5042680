import { InputError } from '../../core/errors';
import { MAX_TREE_DEPTH } from '../../core/model/ensemble-builder';
import { corrupt } from '../booster/validate';
import type { OnnxFile, Operation } from './graph';

/** The links between a tree operator's nodes, the same for every version of the operator. */
export interface TreeTable {
  readonly roots: readonly number[];
  /** -1 for a leaf. */
  readonly whenTrue: Int32Array;
  readonly whenFalse: Int32Array;
  /** Such as `BRANCH_LEQ`. */
  readonly modes: readonly string[];
  /** Each leaf weight's node. */
  readonly weightNodes: readonly number[];
}

/** In the order of `TreeEnsemble`'s integer modes. */
const MODES = ['LEQ', 'LT', 'GTE', 'GT', 'EQ', 'NEQ', 'MEMBER'].map((mode) => `BRANCH_${mode}`);

export const weightPrefix = ({ type }: Operation) => (type === 'TreeEnsembleClassifier' ? 'class' : 'target');

/** Up to opset 3, splits and leaves share the lists and are known by tree id and node id. */
function readByIds(operation: Operation): TreeTable {
  const treeIds = operation.numbers('nodes_treeids');
  const nodeIds = operation.numbers('nodes_nodeids');
  const modes = operation.cells('nodes_modes').map(String);
  const trees = new Map<number, number[]>();
  const roots: number[] = [];
  treeIds.forEach((tree, node) => {
    let nodes = trees.get(tree);
    if (!nodes) {
      trees.set(tree, (nodes = []));
      roots.push(node);
    }
    if (nodeIds[node] in nodes) throw corrupt(`tree ${tree} lists node ${nodeIds[node]} twice`);
    nodes[nodeIds[node]] = node;
  });
  function find(tree: number, id: number): number {
    const node = trees.get(tree)?.[id];
    if (node === undefined) throw corrupt(`tree ${tree} points to node ${id}, which it lacks`);
    return node;
  }
  const children = (name: string) => {
    const ids = operation.numbers(name);
    return new Int32Array(treeIds.length).map((_, node) =>
      modes[node] === 'LEAF' ? -1 : find(treeIds[node], ids[node]),
    );
  };
  const prefix = weightPrefix(operation);
  const weightIds = operation.numbers(`${prefix}_nodeids`);
  const weightNodes = operation.numbers(`${prefix}_treeids`).map((tree, i) => find(tree, weightIds[i]));
  return {
    roots,
    modes,
    weightNodes,
    whenTrue: children('nodes_truenodeids'),
    whenFalse: children('nodes_falsenodeids'),
  };
}

/** From opset 5, leaves have lists of their own. Here they are numbered after the splits. */
function readByPosition(operation: Operation): TreeTable {
  const modes = operation.numbers('nodes_modes').map((mode) => MODES[mode]);
  const weightNodes = operation.numbers('leaf_targetids').map((_, leaf) => modes.length + leaf);
  function find(id: number, isLeaf: boolean): number {
    if (!(id >= 0 && id < (isLeaf ? weightNodes : modes).length))
      throw corrupt(`a tree points to node ${id}, which it lacks`);
    return isLeaf ? weightNodes[id] : id;
  }
  const children = (side: string) => {
    const [ids, leaves] = [
      operation.numbers(`nodes_${side}nodeids`),
      operation.numbers(`nodes_${side}leafs`),
    ];
    const nodes = new Int32Array(modes.length + weightNodes.length);
    return nodes.map((_, node) => (node < modes.length ? find(ids[node], leaves[node] !== 0) : -1));
  };
  const roots = operation.numbers('tree_roots').map((id) => find(id, false));
  return { roots, modes, weightNodes, whenTrue: children('true'), whenFalse: children('false') };
}

/** Nodes may be shared, as exports of LightGBM's categorical splits do, but not lead back to themselves. */
function checkLinks({ roots, whenTrue, whenFalse }: TreeTable): void {
  const OPEN = -1;
  const heights = new Int32Array(whenTrue.length);
  function heightOf(node: number, depth: number): number {
    if (whenTrue[node] < 0) return 0;
    if (heights[node] === OPEN) throw corrupt('one of its trees is cyclic');
    if (depth + heights[node] > MAX_TREE_DEPTH)
      throw new InputError(`A tree is deeper than ${MAX_TREE_DEPTH} levels.`);
    if (heights[node] === 0) {
      heights[node] = OPEN;
      heights[node] = 1 + Math.max(heightOf(whenTrue[node], depth + 1), heightOf(whenFalse[node], depth + 1));
    }
    return heights[node];
  }
  for (const root of roots) heightOf(root, 0);
}

/** Reads and checks every tree operator, before native code can loop or overflow its stack on one. */
export function readTreeTables({ allOperations }: OnnxFile): Map<Operation, TreeTable> {
  const tables = new Map<Operation, TreeTable>();
  for (const operation of allOperations.filter(({ type }) => type.startsWith('TreeEnsemble'))) {
    const table = operation.type === 'TreeEnsemble' ? readByPosition(operation) : readByIds(operation);
    checkLinks(table);
    tables.set(operation, table);
  }
  return tables;
}
