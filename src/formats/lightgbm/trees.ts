import { requireNumber } from '../../core/model/features';
import type { Feature } from '../../core/model/model';
import type { SourceTree } from '../../core/model/ensemble-builder';
import { bitsetMembers } from '../booster/bitset';
import { corrupt } from '../booster/validate';
import { numbers, type Section } from './document';

// Bits of `decision_type`.
const CATEGORICAL = 1;
const DEFAULT_LEFT = 2;
/** Bits 2 and 3 of `decision_type`: which values take the default branch. */
const MISSING = { none: 0, zero: 1 };
const ZERO_TOLERANCE = Math.fround(1e-35);

/** The model's features, growing by a copy for each column whose zeros count as missing. */
export class FeatureList {
  readonly all: Feature[];
  private readonly copyOf = new Map<number, number>();

  constructor(private readonly columns: readonly Feature[]) {
    this.all = [...columns];
  }

  indexOf(column: number, zeroIsMissing: boolean): number {
    if (!this.columns[column])
      throw corrupt(`it tests feature ${column}, but there are ${this.columns.length}`);
    if (!zeroIsMissing) return column;
    if (!this.copyOf.has(column)) {
      const { input, encode = requireNumber } = this.columns[column];
      this.copyOf.set(column, this.all.length);
      this.all.push({
        input,
        encode(cell) {
          const value = encode(cell);
          return Math.abs(value) <= ZERO_TOLERANCE ? NaN : value;
        },
      });
    }
    return this.copyOf.get(column)!;
  }
}

/** Splits keep their numbers and leaves follow them. */
export function sourceTree(
  tree: Section,
  margin: number,
  leaves: readonly number[],
  features: FeatureList,
): SourceTree {
  const [column, threshold, decision, leftChild, rightChild, splitCount, leafCount, boundaries, bitsets] = [
    'split_feature',
    'threshold',
    'decision_type',
    'left_child',
    'right_child',
    'internal_count',
    'leaf_count',
    'cat_boundaries',
    'cat_threshold',
  ].map((key) => numbers(tree, key));
  const gains = numbers(tree, 'split_gain');
  const splits = leaves.length - 1;
  if (splits < 0 || decision.length !== splits) throw corrupt('a tree has the wrong number of leaves');
  const child = (id: number) => (id < 0 ? splits + ~id : id);

  return {
    nodeCount: splits + leaves.length,
    margin,
    node(id) {
      if (id >= splits)
        return {
          cover: leafCount.at(id - splits) ?? (splits ? undefined : 1),
          values: [leaves[id - splits]],
        };
      const [cover, left, right] = [splitCount.at(id), child(leftChild[id]), child(rightChild[id])];
      if (decision[id] & CATEGORICAL) {
        const categories = bitsetMembers(
          bitsets.slice(boundaries[threshold[id]], boundaries[threshold[id] + 1]),
        );
        const feature = features.indexOf(column[id], false);
        return {
          cover,
          gain: gains.at(id),
          left,
          right,
          feature,
          missingLeft: false,
          categories,
          membersLeft: true,
        };
      }
      const missing = (decision[id] >> 2) & 3;
      const feature = features.indexOf(column[id], missing === MISSING.zero);
      const missingLeft = missing === MISSING.none ? 0 <= threshold[id] : (decision[id] & DEFAULT_LEFT) !== 0;
      return { cover, gain: gains.at(id), left, right, feature, missingLeft, threshold: threshold[id] };
    },
  };
}
