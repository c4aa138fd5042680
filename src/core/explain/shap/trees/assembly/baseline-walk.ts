// One row against one baseline (Lundberg et al., 2020). The walk forks only where the two part ways on a
// player that it has not yet placed, so it sees a small part of a deep tree. See leaf-matches.ts for the weights.
//
// Path-dependent values are the mean of those against a baseline that tosses a coin at each split, by cover.

import { Span } from '../../../../model/assembly/memory';
import { nodeAt, rightOf } from '../../../../model/assembly/node';
import { amounts, beta, playerOf, trees } from './model';
import { Sheet } from './sheet';

const FROM_ROW = 1;
const FROM_BASELINE = 2;

let sheet = changetype<Sheet>(0);
/** The sheet's row that is being added to. */
let draw = 0;
let row = changetype<Span<f64>>(0);
let baseline = changetype<Span<f64>>(0);
let coinSeed = 0;
/** Per player: whose value it has on the way here, or zero while both would do. */
let sources = changetype<Span<i32>>(0);
/** The players forked on, from the root down. */
let forks = changetype<Span<i32>>(0);
let leavesSeen: f64 = 0;

export function beginComparing(into: Sheet): void {
  sheet = into;
  sources = Span.zeroed<i32>(into.playerCount);
  forks = Span.of<i32>(into.playerCount);
  leavesSeen = 0;
}

export function leavesCompared(): f64 {
  return leavesSeen;
}

/** Adds trees `firstTree` to `endTree` to one draw. Without `baselineCells`, `seed` decides the coins. */
export function compareTrees(
  firstTree: i32,
  endTree: i32,
  at: i32,
  rowCells: Span<f64>,
  baselineCells: Span<f64> | null,
  seed: i32,
): void {
  draw = at;
  row = rowCells;
  coinSeed = seed;
  if (baselineCells) baseline = baselineCells;
  for (let tree = firstTree; tree < endTree; tree++) {
    if (baselineCells) visit<i32>(trees.at(tree).root, 0, 0);
    else visit<f32>(trees.at(tree).root, 0, 0);
  }
}

/** Uniform on [0, 1), by MurmurHash3's finaliser. */
function coin(node: i32): f64 {
  let hash = coinSeed + node * 0x9e3779b1;
  hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
  hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
  return f64(u32(hash ^ (hash >>> 16))) / 4294967296;
}

/**
 * What the subtree gives each of the `present` players taken from the row, and takes from each of the `absent`.
 * `Baseline` only selects a copy of the code: a float type for coins.
 */
function visit<Baseline>(node: i32, present: i32, absent: i32): v128 {
  for (let split = nodeAt(node); !split.isLeaf; split = nodeAt(node)) {
    const player = playerOf[split.column];
    const source = sources[player];
    const right = rightOf(node);
    const rowLeft = split.goesLeft(row[split.column]);
    const baselineLeft = isFloat<Baseline>()
      ? coin(node) < amounts[node]
      : split.goesLeft(baseline[split.column]);
    const rowWay = select<i32>(node + 1, right, rowLeft);
    const baselineWay = select<i32>(node + 1, right, baselineLeft);
    if (source | i32(rowWay === baselineWay)) {
      node = select<i32>(baselineWay, rowWay, source === FROM_BASELINE);
      continue;
    }
    forks[present + absent] = player;
    sources[player] = FROM_ROW;
    const withRow = visit<Baseline>(rowWay, present + 1, absent);
    sources[player] = FROM_BASELINE;
    const withBaseline = visit<Baseline>(baselineWay, present, absent + 1);
    sources[player] = 0;
    sheet.column(player).add(draw, f64x2.extract_lane(withRow, 0) - f64x2.extract_lane(withBaseline, 1));
    return f64x2.add(withRow, withBaseline);
  }
  leavesSeen++;
  const value = amounts[node];
  if (sheet.pairs && value !== 0) addPairs(value, present, absent);
  // A term with an exponent below zero has no player to go to.
  const weights = f64x2(beta(max(present - 1, 0), absent), beta(present, max(absent - 1, 0)));
  return f64x2.mul(f64x2.splat(value), weights);
}

function addPairs(value: f64, present: i32, absent: i32): void {
  for (let i = 1; i < present + absent; i++) {
    for (let j = 0; j < i; j++) {
      const own = i32(sources[forks[i]] === FROM_ROW) + i32(sources[forks[j]] === FROM_ROW);
      const amount = value * beta(present - own, absent - (2 - own));
      sheet.pairColumn(forks[i], forks[j]).add(draw, own === 1 ? -amount : amount);
    }
  }
}
