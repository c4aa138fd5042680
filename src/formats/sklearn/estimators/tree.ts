// The fitted `sklearn.tree._tree.Tree`s inside decision trees, forests and gradient boosting.
import type { Link } from '../../../core/model/link';
import { float32AtMost } from '../../../core/model/thresholds';
import { EnsembleBuilder, TREE_DONE } from '../../../core/model/ensemble-builder';
import { CATEGORICAL, MEMBERS_LEFT, MISSING_LEFT } from '../../../core/model/trees';
import { sumOf } from '../../../core/stats/sums';
import { bitsetMembers } from '../../booster/bitset';
import { Scratch } from '../../pickle/byte-source';
import { corrupt } from '../../pickle/limits';
import type { NdArray } from '../../pickle/ndarray';
import { asArray, type PyObject } from '../../pickle/values';
import { checkWidth } from '../frame';
import { unsupportedOption } from '../objects';
import { severalTargets } from './reading';

const LEAF = -1;
/** What a node takes of the file's allowance, paid before room is made for it. */
const RECORD_COST = 8;
/** Indices are as wide as the saving machine's pointers. Their low half is enough. */
const INDEX = ['i8', 'i4'];
const SPLIT_KIND = { numeric: 0, bitset: 1, hash: 2 };

/** Wellons' lowbias32, with which randomised trees send a category left or right. */
function mixBits(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

function leftCategories(tree: PyObject, nodes: NdArray, id: number, kind: number, feature: number): number[] {
  const words = nodes.words('left_cat_bitset', id);
  if (kind === SPLIT_KIND.bitset) return bitsetMembers(words);
  if (kind !== SPLIT_KIND.hash) throw unsupportedOption(tree, 'kind of split');
  const counts = asArray(tree.args[3]);
  if (!(feature >= 0 && feature < counts.length)) throw corrupt('a tree tests an unknown feature');
  const count = checkWidth(counts.rawView(INDEX).getInt32(feature * counts.dtype.size, true));
  tree.allowance.spend(count);
  return Array.from({ length: count }, (_, code) => code).filter((code) => mixBits(words[0] ^ code) & 1);
}

interface TreeShape {
  readonly base: ArrayLike<number>;
  readonly featureCount: number;
  /** For trees whose leaves hold a value per class. Other trees take turns at the margins. */
  readonly classCount?: number;
  /** What a tree's leaves are multiplied by. */
  readonly factorOf: (tree: number) => number;
  /** Makes a leaf's values of its class shares. Without it, they are the last classes' shares. */
  readonly leafOf?: Link;
  /** For each tree, the features that it was fitted on, where those are not simply all. */
  readonly columns?: readonly ArrayLike<number>[];
  /** In a forest's importances every tree counts alike; in boosting's, by its gain. */
  readonly treesCountAlike?: boolean;
}

/** Reads the records where they lie, since a forest has millions. Returns each feature's gain. */
function addTree(
  builder: EnsembleBuilder,
  [index, root]: readonly [number, number],
  tree: PyObject,
  nodes: NdArray,
  values: NdArray,
  shape: TreeShape,
  rowCounts: number[] | undefined,
): Float64Array {
  const [lefts, rights, features, counts] = ['left_child', 'right_child', 'feature', 'n_node_samples'].map(
    (name) => nodes.rawView(INDEX, name),
  );
  const [thresholds, covers, impurities] = ['threshold', 'weighted_n_node_samples', 'impurity'].map((name) =>
    nodes.rawView(['f8'], name),
  );
  const [missingLefts, kinds] = ['missing_go_to_left', 'split_kind'].map((name) =>
    nodes.dtype.fields.has(name) ? nodes.rawView(['u1', 'i1'], name) : undefined,
  );
  const stored = values.rawView(['f8']);
  const { classCount = 0, leafOf } = shape;
  const [factor, columns, shares] = [
    shape.factorOf(index),
    shape.columns?.[index],
    new Float64Array(classCount),
  ];
  const leaf = new Float64Array(classCount > 2 ? classCount : 1);
  const recordSize = nodes.dtype.size;
  const gains = new Float64Array(shape.featureCount);
  const impurityAt = (at: number) => covers.getFloat64(at, true) * impurities.getFloat64(at, true);

  for (let id = root; id !== TREE_DONE;) {
    const at = id * recordSize;
    const left = lefts.getInt32(at, true);
    const cover = covers.getFloat64(at, true);
    rowCounts?.push(counts.getInt32(at, true));
    if (left === LEAF) {
      if (classCount === 0) leaf[0] = factor * stored.getFloat64(8 * id, true);
      else if (!leafOf) fillShares(leaf, stored, id, classCount, factor);
      else {
        fillShares(shares, stored, id, classCount, 1);
        leafOf(shares, leaf);
        for (let i = 0; i < leaf.length; i++) leaf[i] *= factor;
      }
      id = builder.addLeaf(leaf, cover);
      continue;
    }
    const feature = columns ? columns[features.getInt32(at, true)] : features.getInt32(at, true);
    const kind = kinds ? kinds.getInt8(at) : SPLIT_KIND.numeric;
    const isNumeric = kind === SPLIT_KIND.numeric;
    // Values are rounded to float32 before they meet the float64 threshold.
    const threshold = isNumeric
      ? float32AtMost(thresholds.getFloat64(at, true))
      : builder.addCategories(leftCategories(tree, nodes, id, kind, feature));
    const flags =
      ((missingLefts?.getUint8(at) ?? 0) & 1) * MISSING_LEFT + (isNumeric ? 0 : CATEGORICAL | MEMBERS_LEFT);
    const right = rights.getInt32(at, true);
    id = builder.addSplit(feature, threshold, flags, left, right, cover);
    gains[feature] += impurityAt(at) - impurityAt(left * recordSize) - impurityAt(right * recordSize);
  }
  return gains;
}

/** The last classes' shares. Leaves hold counts before scikit-learn 1.4 and shares since, so both are divided by their sum. */
function fillShares(
  leaf: Float64Array,
  stored: DataView,
  id: number,
  classCount: number,
  factor: number,
): void {
  const end = (id + 1) * classCount;
  let total = 0;
  for (let at = end - classCount; at < end; at++) total += stored.getFloat64(8 * at, true);
  const scale = total === 0 ? 0 : factor / total;
  for (let i = 0; i < leaf.length; i++)
    leaf[i] = scale * stored.getFloat64(8 * (end - leaf.length + i), true);
}

/** A proof needs no more than the first trees. */
const MOST_COUNTED_NODES = 100_000;

/** Only one tree's records are in memory at a time. `rowCounts` gives the unweighted rows at each node of the first trees. */
export function readTrees(estimators: readonly PyObject[], shape: TreeShape) {
  const { base, featureCount, classCount } = shape;
  const trees = estimators.map((estimator) => {
    const tree = estimator.object('tree_');
    const [nodes, values] = [tree.array('nodes'), tree.array('values')];
    if (values.shape[1] > 1) throw severalTargets(estimator);
    if (values.length !== nodes.length * (classCount ?? 1)) throw corrupt('a tree lacks values');
    tree.allowance.spend(RECORD_COST * values.length);
    return { tree, nodes, values };
  });
  const leafWidth = classCount ? base.length : 1;
  const builder = new EnsembleBuilder(
    { base, featureCount, leafWidth },
    trees.map(({ nodes }) => nodes.length),
  );
  const [nodeScratch, valueScratch] = [new Scratch(), new Scratch()];
  const gain = new Float64Array(featureCount);
  const rowCounts: number[] = [];
  trees.forEach(({ tree, nodes, values }, index) => {
    const root = builder.startTree(nodes.length, 0, classCount ? 0 : index % base.length);
    const own = addTree(
      builder,
      [index, root],
      tree,
      nodes.borrowing(nodeScratch),
      values.borrowing(valueScratch),
      shape,
      index < 2 || rowCounts.length < MOST_COUNTED_NODES ? rowCounts : undefined,
    );
    const unit = (shape.treesCountAlike && sumOf(own)) || 1;
    for (let feature = 0; feature < featureCount; feature++) gain[feature] += own[feature] / unit;
  });
  return { predictor: { ...builder.finish(true), gain }, rowCounts };
}

/** The impurity that each column's splits remove. */
export function treeImportances(estimator: PyObject, width: number): Float64Array {
  const nodes = estimator.object('tree_').array('nodes');
  const [lefts, rights, features, impurities, weights] = [
    'left_child',
    'right_child',
    'feature',
    'impurity',
    'weighted_n_node_samples',
  ].map((name) => nodes.reader(name));
  const impurity = (id: number) => (id >= 0 && id < nodes.length ? weights(id) * impurities(id) : NaN);
  estimator.allowance.spend(width);
  const gains = new Float64Array(width);
  for (let id = 0; id < nodes.length; id++) {
    if (lefts(id) !== LEAF) gains[features(id)] += impurity(id) - impurity(lefts(id)) - impurity(rights(id));
  }
  return gains;
}
