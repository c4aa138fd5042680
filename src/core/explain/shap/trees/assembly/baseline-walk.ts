// One row against one baseline (Lundberg et al., 2020). The walk forks only where the two part ways on a
// player that it has not yet placed, so it sees a small part of a deep tree. See leaf-matches.ts for the weights.
//
// Path-dependent values are the mean of those against a baseline that tosses a coin at each split, by cover.
//
// Many walks advance in step, since the processor cannot foresee where any one of them forks or ends.

import { allocate, mark, release, Span } from '../../../../model/assembly/memory';
import { indexOf, Node, nodeAt } from '../../../../model/assembly/node';
import { amounts, beta, playerOf, trees } from './model';
import { Sheet } from './sheet';

/** Few enough that their rows stay in the cache. */
const MOST_WALKS = 64;
/** A walk has no more branches than its tree has nodes. A larger tree is walked alone. */
const MOST_NODES = 1 << 19;
/** Later players have no bit, and are looked up among a branch's ancestors. */
const MASKED_PLAYERS = 64;

/** A stretch of a walk, from a root or a fork to a fork or a leaf. A fork's two are neighbours, the row's first. */
@unmanaged
class Branch {
  /** What its leaves give each player taken from the row, and take from each player taken from the baseline. */
  worth: v128;
  /** A bit for each player that is placed, and for each of those that is taken from the baseline. */
  placed: u64;
  fromBaseline: u64;
  node: Node;
  parent: Branch | null;
  row: Span<f64>;
  /** Its cells, or the seed of its coins. */
  baseline: usize;
  /** The sheet's row that is being added to. */
  draw: i32;
  /** The player that its parent forked on. */
  player: i32;
  /** How many players are taken from the row, and from the baseline. */
  present: i32;
  absent: i32;

  @inline at(index: i32): Branch {
    return changetype<Branch>(changetype<usize>(this) + index * offsetof<Branch>());
  }

  /** Not for a root. */
  @inline get followsRow(): bool {
    return this.absent === this.parent!.absent;
  }

  /** As `Node.waysOf`, for the row and the baseline. `Baseline` only selects a copy of the code: a float type for coins. */
  @inline waysAt<Baseline>(node: Node): i32 {
    const own = this.row[node.column];
    if (!isFloat<Baseline>()) return node.waysOf(own, changetype<Span<f64>>(this.baseline)[node.column]);
    const tossesLeft = i32(coin(i32(this.baseline), indexOf(node)) < amounts[indexOf(node)]);
    return i32(node.goesLeft(own)) | ((tossesLeft & i32(!node.isLeaf)) << 1);
  }

  @inline forkFrom(parent: Branch, node: Node, player: i32, fromBaseline: bool): void {
    const bit = u64(player < MASKED_PLAYERS) << player;
    this.placed = parent.placed | bit;
    this.fromBaseline = fromBaseline ? parent.fromBaseline | bit : parent.fromBaseline;
    this.node = node;
    this.parent = parent;
    this.row = parent.row;
    this.baseline = parent.baseline;
    this.draw = parent.draw;
    this.player = player;
    this.present = parent.present + i32(!fromBaseline);
    this.absent = parent.absent + i32(fromBaseline);
  }
}

let sheet = changetype<Sheet>(0);
let tossesCoins = false;
let roots = changetype<Branch>(0);
let rootCount = 0;
let nodeCount = 0;
let leavesSeen: f64 = 0;

export function beginComparing(into: Sheet, withCoins: bool): void {
  sheet = into;
  tossesCoins = withCoins;
  roots = changetype<Branch>(allocate(MOST_WALKS * offsetof<Branch>()));
  rootCount = nodeCount = 0;
  leavesSeen = 0;
}

export function leavesCompared(): f64 {
  return leavesSeen;
}

/** Adds a tree to one draw, by the next `finishWalks` at the latest. */
export function startWalk(tree: i32, draw: i32, row: Span<f64>, baseline: usize): void {
  const size = trees.at(tree).end - trees.at(tree).root;
  if (rootCount === MOST_WALKS || nodeCount + size > MOST_NODES) finishWalks();
  nodeCount += size;
  const root = roots.at(rootCount++);
  root.placed = root.fromBaseline = 0;
  root.present = root.absent = 0;
  root.node = nodeAt(trees.at(tree).root);
  root.parent = null;
  root.row = row;
  root.baseline = baseline;
  root.draw = draw;
}

export function finishWalks(): void {
  if (tossesCoins) walkAll<f32>();
  else walkAll<i32>();
  rootCount = nodeCount = 0;
}

/** Takes a generation of branches at a time to their ends, and then sums their worth from the leaves up. */
function walkAll<Baseline>(): void {
  const start = mark();
  const list = Span.of<Branch>(nodeCount);
  const offspring = changetype<Branch>(allocate(nodeCount * offsetof<Branch>()));
  let born = 0;
  for (let generation = roots, count = rootCount; count > 0;) {
    advance<Baseline>(generation, count, list);
    const forks = valueLeaves(generation, count, list);
    leavesSeen += count - forks;
    generation = offspring.at(born);
    count = 2 * forks;
    born += count;
    for (let i = 0; i < forks; i++) {
      const parent = list[i];
      const node = parent.node;
      const left = node.goesLeft(parent.row[node.column]);
      generation.at(2 * i).forkFrom(parent, node.child(left), playerOf[node.column], false);
      generation.at(2 * i + 1).forkFrom(parent, node.child(!left), playerOf[node.column], true);
    }
  }
  for (let i = born - 2; i >= 0; i -= 2) {
    const own = offspring.at(i);
    const other = own.at(1).worth;
    sheet.column(own.player).add(own.draw, f64x2.extract_lane(own.worth, 0) - f64x2.extract_lane(other, 1));
    own.parent!.worth = f64x2.add(own.worth, other);
  }
  release(start);
}

/** Moves each branch down to a leaf or a fork. */
function advance<Baseline>(branches: Branch, count: i32, moving: Span<Branch>): void {
  const players = playerOf;
  const reached = Span.of<Node>(count);
  for (let i = 0; i < count; i++) moving[i] = branches.at(i);
  while (count > 0) {
    for (let i = 0; i < count; i++) {
      const branch = moving[i];
      const node = branch.node;
      const player = players[node.column];
      const ways = branch.waysAt<Baseline>(node);
      const agree = (0b1001 >> ways) & 1;
      let placed = i32(branch.placed >> player) & 1;
      let fromBaseline = i32(branch.fromBaseline >> player) & 1;
      if (player >= MASKED_PLAYERS) {
        const placing: Branch | null = agree ? null : placingOf(branch, player);
        placed = i32(placing !== null);
        fromBaseline = i32(placing !== null && !placing.followsRow);
      }
      const next = select<Node>(node.child(bool((ways >> fromBaseline) & 1)), node, placed | agree);
      reached[i] = next;
    }
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const branch = moving[i];
      moving[kept] = branch;
      kept += i32(branch.node !== reached[i]);
      branch.node = reached[i];
    }
    count = kept;
  }
}

function placingOf(branch: Branch, player: i32): Branch | null {
  for (; branch.parent; branch = branch.parent!) if (branch.player === player) return branch;
  return null;
}

/** Lists the branches that end in a fork, whose worth is overwritten later, and returns how many there are. */
function valueLeaves(branches: Branch, count: i32, forks: Span<Branch>): i32 {
  let forkCount = 0;
  for (let i = 0; i < count; i++) {
    const branch = branches.at(i);
    const value = amounts[indexOf(branch.node)];
    const present = branch.present;
    const absent = branch.absent;
    // A term with an exponent below zero has no player to go to.
    const weights = f64x2(beta(max(present - 1, 0), absent), beta(present, max(absent - 1, 0)));
    branch.worth = f64x2.mul(f64x2.splat(value), weights);
    if (sheet.pairs && branch.node.isLeaf && value !== 0) addPairs(branch, value);
    forks[forkCount] = branch;
    forkCount += i32(!branch.node.isLeaf);
  }
  return forkCount;
}

/** Uniform on [0, 1), by MurmurHash3's finaliser. */
function coin(seed: i32, node: i32): f64 {
  let hash = seed + node * 0x9e3779b1;
  hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
  hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
  return f64(u32(hash ^ (hash >>> 16))) / 4294967296;
}

function addPairs(leaf: Branch, value: f64): void {
  for (let later = leaf; later.parent; later = later.parent!) {
    for (let earlier = later.parent!; earlier.parent; earlier = earlier.parent!) {
      const own = i32(later.followsRow) + i32(earlier.followsRow);
      const amount = value * beta(leaf.present - own, leaf.absent - (2 - own));
      sheet.pairColumn(later.player, earlier.player).add(leaf.draw, own === 1 ? -amount : amount);
    }
  }
}
