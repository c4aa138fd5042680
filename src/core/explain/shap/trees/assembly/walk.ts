// Path-dependent values in one walk down and up the tree, at a cost of splits × points a row at any depth.
//
// Let each player be the row's own with probability t. At a split, the walk goes the row's way if the player
// is present and by cover if not; a player's `presence` is its probability given the way taken so far.
// The Shapley value integrates over t the derivative of the expected leaf (Owen), and each split adds
// reach × presence × (1 − chance of the row's way) × (difference of the two sides) / (t (1 − t)) to it.

import { allocate, mark, release, Span } from '../../../../model/assembly/memory';
import { nodeAt, rightOf } from '../../../../model/assembly/node';
import { amounts, playerOf, Points, ruleOf, splitList, sumOfLanes, Tree, vectorsFor } from './model';
import { Rows } from './rows';

@unmanaged
class State {
  /** The chance of getting to this node, times the points' weights. */
  reach: v128;
  /** Of the player that its parent tests. */
  presence: v128;
  /** The expected leaf value from here. */
  mean: v128;
}

/** A split as one row meets it. */
@unmanaged
class Step {
  chance: v128;
  stake: v128;
  own: State;
  taken: State;
  other: State;
  /** Where the same player's presence was last updated. */
  earlier: State;
  takenShare: f64;
  credit: Span<f64>;
}

/** A cache line. */
const STEP_BYTES = 64;

class Memory {
  @inline static step(steps: usize, index: i32): Step {
    return changetype<Step>(steps + index * STEP_BYTES);
  }

  @inline static state(states: usize, node: i32): State {
    return changetype<State>(states + node * offsetof<State>());
  }
}

/** Adds one tree's values for one row. */
export function walkTree(rows: Rows, row: i32, tree: Tree): void {
  const root = tree.root;
  const count = (tree.end - root) >> 1;
  if (count === 0) return;
  const start = mark();
  const splits = splitList.from(2 * tree.firstSplit);
  const steps = allocate(count * STEP_BYTES);
  // Indexed by node number, though it holds only this tree.
  const states = allocate((2 * count + 1) * offsetof<State>()) - root * offsetof<State>();
  const values = rows.columns.from(row);
  const stride = rows.stride;
  const credits = rows.sheet.cells.from(row);
  const creditStride = rows.sheet.stride;
  for (let i = 0; i < count; i++) {
    const node = splits[2 * i];
    const split = nodeAt(node);
    const right = rightOf(node);
    const left = split.goesLeft(values[split.column * stride]);
    const taken = select<i32>(node + 1, right, left);
    const step = Memory.step(steps, i);
    step.own = Memory.state(states, node);
    step.taken = Memory.state(states, taken);
    step.other = Memory.state(states, node + 1 + right - taken);
    step.earlier = Memory.state(states, splits[2 * i + 1]);
    step.takenShare = abs(f64(1 - i32(left)) - amounts[node]);
    step.credit = credits.from(playerOf[split.column] * creditStride);
    step.other.presence = f64x2.splat(0);
    // Right for leaves; a split's mean is overwritten before it is read.
    Memory.state(states, node + 1).mean = f64x2.splat(amounts[node + 1]);
    Memory.state(states, right).mean = f64x2.splat(amounts[right]);
  }
  const vectors = vectorsFor(tree.longestPath);
  for (let vector = 0; vector < vectors; vector++) integrate(steps, count, ruleOf(vectors).at(vector));
  release(start);
}

function integrate(steps: usize, count: i32, points: Points): void {
  const one = f64x2.splat(1);
  // Keeps 0 / 0 at zero where a way has no cover, and changes no other quotient.
  const tiny = f64x2.splat(f64.MIN_NORMAL_VALUE);
  const root = Memory.step(steps, 0).own;
  root.presence = points.t;
  root.reach = f64x2.mul(points.weight, f64x2.mul(points.overT, points.overRest));
  for (let i = 0; i < count; i++) {
    const step = Memory.step(steps, i);
    const presence = step.earlier.presence;
    const reach = step.own.reach;
    const share = f64x2.splat(step.takenShare);
    const chance = f64x2.add(share, f64x2.mul(presence, f64x2.sub(one, share)));
    const strayed = f64x2.mul(reach, f64x2.sub(one, chance));
    step.taken.presence = f64x2.div(presence, f64x2.add(chance, tiny));
    step.taken.reach = f64x2.mul(reach, chance);
    step.other.reach = strayed;
    step.chance = chance;
    step.stake = f64x2.mul(strayed, presence);
  }
  for (let i = count - 1; i >= 0; i--) {
    const step = Memory.step(steps, i);
    const other = step.other.mean;
    const difference = f64x2.sub(step.taken.mean, other);
    step.own.mean = f64x2.add(other, f64x2.mul(step.chance, difference));
    step.credit.add(0, sumOfLanes(f64x2.mul(step.stake, difference)));
  }
}
