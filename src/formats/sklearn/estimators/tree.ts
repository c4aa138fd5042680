// One fitted `sklearn.tree._tree.Tree`.
import { float32AtMost } from '../../../core/model/thresholds';
import type { SourceNode, SourceTree } from '../../../core/model/trees';
import { corrupt } from '../../pickle/limits';
import type { NdArray, NumberReader } from '../../pickle/ndarray';
import { asArray, type PyObject } from '../../pickle/values';
import { checkWidth } from '../frame';
import { unsupportedOption } from '../objects';
import { severalTargets } from './reading';

const LEAF = -1;
const SPLIT_KIND = { numeric: 0, bitset: 1, hash: 2 };

/** The positions of the set bits. */
export function bitsetMembers(words: ArrayLike<number>): number[] {
  const members = [];
  for (let bit = 0; bit < words.length * 32; bit++)
    if ((words[bit >> 5] >>> (bit & 31)) & 1) members.push(bit);
  return members;
}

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
  const count = checkWidth(asArray(tree.args[3]).numbers()[feature]);
  tree.allowance.spend(count);
  return Array.from({ length: count }, (_, code) => code).filter((code) => mixBits(words[0] ^ code) & 1);
}

export interface LeafRule {
  /** How many values each node stores: one per class, or one. */
  readonly width: number;
  /** Turns the stored values from `start` on into those that the leaf adds. The result is read at once. */
  values(stored: NumberReader, start: number): ArrayLike<number>;
}

export function sourceTree(estimator: PyObject, leaf: LeafRule, margin = 0): SourceTree {
  const tree = estimator.object('tree_');
  const nodes = tree.array('nodes');
  if (tree.array('values').shape[1] > 1) throw severalTargets(estimator);
  if (tree.array('values').length !== nodes.length * leaf.width) throw corrupt('a tree lacks values');
  const optional = (name: string) => (nodes.dtype.fields.has(name) ? nodes.reader(name) : undefined);
  const [lefts, rights, features, thresholds, covers] = [
    'left_child',
    'right_child',
    'feature',
    'threshold',
    'weighted_n_node_samples',
  ].map((name) => nodes.reader(name));
  const [missingLefts, kinds] = [optional('missing_go_to_left'), optional('split_kind')];
  const stored = tree.array('values').reader();
  return {
    nodeCount: nodes.length,
    margin,
    node(id): SourceNode {
      const cover = covers(id);
      const left = lefts(id);
      if (left === LEAF) return { cover, values: leaf.values(stored, id * leaf.width) };
      const right = rights(id);
      const feature = features(id);
      const missingLeft = missingLefts?.(id) === 1;
      if (!kinds || kinds(id) === SPLIT_KIND.numeric) {
        // Values are rounded to float32 before they meet the float64 threshold.
        return { cover, feature, left, right, missingLeft, threshold: float32AtMost(thresholds(id)) };
      }
      const categories = leftCategories(tree, nodes, id, kinds(id), feature);
      return { cover, feature, left, right, missingLeft, categories, membersLeft: true };
    },
  };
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
