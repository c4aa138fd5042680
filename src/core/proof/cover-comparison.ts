import type { TreeEnsemble } from '../model/trees';

/** Weights are summed from float32. */
const ROUNDING = 1e-4;
/** Another split of the file scatters the counts of a 70% subsample about half as much again. */
const SCATTER = { leastShare: 0.69, fewestLeaves: 150, most: 1.25 };

/** The replay's sums for one tree. Nodes count from its root. */
export interface ReplayedTree {
  readonly tree: number;
  readonly replayed: Float64Array;
  /** For each leaf, the sum of its rows' squared weights. */
  readonly squares: Float64Array;
  /** For each node, how many rows may have gone astray on the way with no fault in the replay. */
  readonly nearMisses: Int32Array;
  /** How many leaves may be off for that. */
  readonly allowed: number;
  /** For each split, how many rows may have gone either way. One with any counts as a leaf. */
  readonly gaps?: Int32Array;
}

/** Sets a replay's sums beside the covers that the trees recorded. */
export class CoverComparison {
  /** Whether the replay never puts less in a leaf than it recorded. */
  readonly isNeverUnder: boolean = true;
  readonly isNeverOver: boolean = true;
  readonly exactLeaves: number = 0;

  constructor(
    private readonly record: {
      readonly trees: TreeEnsemble;
      readonly covers: ArrayLike<number>;
      /** Set where covers are sums of weights, and not counts. */
      readonly weighing?: { readonly hessian?: unknown };
    },
    private readonly all: readonly ReplayedTree[],
  ) {
    for (const own of all) {
      const leaves = this.leavesOf(own).filter(
        (node) => own.replayed[node] > 0 || this.stored(own, node) > 0,
      );
      const withSign = (sign: number) => leaves.filter((node) => this.sign(own, node) === sign);
      const isExcused = (node: number) =>
        record.weighing
          ? own.nearMisses[node] > 0
          : Math.abs(own.replayed[node] - this.stored(own, node)) <= own.nearMisses[node];
      const areExcused = (off: readonly number[]) => off.length <= own.allowed && off.every(isExcused);
      const beyond = leaves.flatMap((node) => this.signsOfSides(own, node));
      this.isNeverUnder &&= areExcused(withSign(-1)) && !beyond.includes(-1);
      this.isNeverOver &&= areExcused(withSign(1)) && !beyond.includes(1);
      this.exactLeaves += withSign(0).length;
    }
  }

  /** Whether the recorded covers vary about the replay's no more than those of a random subsample would. */
  isLikeSubsample(): boolean {
    let [scatter, leaves] = [0, 0];
    for (const own of this.all) {
      const share = this.stored(own, 0) / own.replayed[0];
      if (!(share >= SCATTER.leastShare && share < 1)) return false;
      for (const node of this.leavesOf(own)) {
        const expected = share * own.replayed[node];
        scatter += (this.stored(own, node) - expected) ** 2 / (share * (1 - share) * own.squares[node]);
        leaves++;
      }
    }
    return leaves >= SCATTER.fewestLeaves && scatter / leaves <= SCATTER.most;
  }

  /** The one column at whose splits rows that had arrived rightly go astray, while other columns' splits hold. */
  culprit(columns: readonly string[]): string | undefined {
    const { trees, weighing } = this.record;
    const [astray, held] = [new Set<string>(), new Array<string>()];
    for (const own of this.all) {
      if (this.sign(own, 0) !== 0) return undefined;
      const reached = [0];
      for (const node of reached) {
        const children = this.childrenOf(own, node);
        if (children.length === 0) continue;
        const column = columns[trees.feature[trees.treeStart[own.tree] + node]];
        if (children.some((child) => this.sign(own, child) !== 0)) astray.add(column);
        else {
          held.push(column);
          reached.push(...children);
        }
      }
      // Later Hessians are all off.
      if (astray.size > 0 && weighing?.hessian) break;
    }
    const [only] = astray;
    return astray.size === 1 && held.filter((column) => column !== only).length >= 2 ? only : undefined;
  }

  /**
   * For each feature, how much of a chance the counts had to fault it by one of these signs: the cover of the smaller
   * side of each split at which they would show the sides changing places.
   */
  evidenceByFeature(signs: readonly number[]): Map<number, number> {
    const { feature, treeStart } = this.record.trees;
    const evidence = new Map<number, number>();
    for (const own of this.all)
      for (const node of this.reached(own)) {
        if (!this.signsOfSides(own, node, true).some((sign) => signs.includes(sign))) continue;
        const tested = feature[treeStart[own.tree] + node];
        const sides = this.childrenOf({ ...own, gaps: undefined }, node).map((side) =>
          this.stored(own, side),
        );
        evidence.set(tested, (evidence.get(tested) ?? 0) + Math.min(...sides));
      }
    return evidence;
  }

  /** As `sign` for each side of a split, where its rows with gaps cannot account for the difference. */
  private signsOfSides(own: ReplayedTree, node: number, isSwapped = false): number[] {
    const sides = this.childrenOf({ ...own, gaps: undefined }, node);
    return sides.map((side, at) => {
      const excess = own.replayed[sides[isSwapped ? 1 - at : at]] - this.stored(own, side);
      return Math.abs(excess) > (own.gaps?.[node] ?? 0) + own.nearMisses[side] ? Math.sign(excess) : 0;
    });
  }

  private stored({ tree }: ReplayedTree, node: number): number {
    return this.record.covers[this.record.trees.treeStart[tree] + node];
  }

  /** −1 where the replay has less at a node than the record, 1 where it has more. */
  private sign(own: ReplayedTree, node: number): number {
    const stored = this.stored(own, node);
    const excess = own.replayed[node] - stored;
    return Math.abs(excess) > (this.record.weighing ? ROUNDING * stored : 0) ? Math.sign(excess) : 0;
  }

  private childrenOf({ tree, gaps }: ReplayedTree, node: number): number[] {
    const { feature, right, treeStart } = this.record.trees;
    const first = treeStart[tree];
    return feature[first + node] < 0 || gaps?.[node] ? [] : [node + 1, right[first + node] - first];
  }

  private reached(own: ReplayedTree): number[] {
    const reached = [0];
    for (const node of reached) reached.push(...this.childrenOf(own, node));
    return reached;
  }

  private leavesOf(own: ReplayedTree): number[] {
    return this.reached(own).filter((node) => this.childrenOf(own, node).length === 0);
  }
}
