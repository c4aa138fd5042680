// What stays in memory between calls. See ../forest.ts, which lays it out.

import { Span } from '../../../../model/assembly/memory';
import { useNodes } from '../../../../model/assembly/node';

/** Two Gauss–Legendre points on (0, 1), one in each lane. */
@unmanaged
export class Points {
  t: v128;
  weight: v128;
  /** 1 / t */
  overT: v128;
  /** 1 / (1 − t) */
  overRest: v128;

  @inline get rest(): v128 {
    return f64x2.sub(f64x2.splat(1), this.t);
  }

  @inline at(index: i32): Points {
    return changetype<Points>(changetype<usize>(this) + index * offsetof<Points>());
  }
}

@unmanaged
export class Tree {
  root: i32;
  end: i32;
  /** The most distinct players on one of its paths. */
  longestPath: i32;
  /** Where its splits start in `splitList`. */
  firstSplit: i32;

  @inline at(index: i32): Tree {
    return changetype<Tree>(changetype<usize>(this) + index * offsetof<Tree>());
  }
}

/** Per node: a leaf's value, or the share of a split's cover that goes left. */
export let amounts = changetype<Span<f64>>(0);
/** Per column. */
export let playerOf = changetype<Span<i32>>(0);
/** Two numbers per split, in preorder: its node, and the node just below the last test of its player (or the root). */
export let splitList = changetype<Span<i32>>(0);
export let trees = changetype<Tree>(0);
let rules = changetype<Points>(0);
let betas = changetype<Span<f64>>(0);

export function useModel(
  nodes: usize,
  categories: Span<u8>,
  nodeAmounts: Span<f64>,
  splits: Span<i32>,
  treeList: Tree,
  columnPlayers: Span<i32>,
  gaussRules: Points,
  betaTable: Span<f64>,
): void {
  useNodes(nodes, categories);
  amounts = nodeAmounts;
  playerOf = columnPlayers;
  splitList = splits;
  trees = treeList;
  rules = gaussRules;
  betas = betaTable;
}

/** How many `Points` integrate exactly over a path of so many players. */
export function vectorsFor(players: i32): i32 {
  return (players + 3) >> 2;
}

export function ruleOf(vectors: i32): Points {
  return rules.at(triangle(vectors - 1));
}

/** ∫ t^p (1 − t)^q dt over (0, 1). */
export function beta(p: i32, q: i32): f64 {
  return betas[triangle(p + q) + p];
}

export function triangle(n: i32): i32 {
  return (n * (n + 1)) >> 1;
}

export function sumOfLanes(vector: v128): f64 {
  return f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1);
}
