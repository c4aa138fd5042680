// walk.ts for a band of rows at once. A player's presence is the same for all rows that pass its tests, and
// zero for the others, so a split is worked out once and each row brings only its `lean`: the way that it
// goes (1 for left) less the left share, or zero if it has failed that player. The chance of going left is
// then share + presence × lean, and the split adds reach × presence × (1 − presence) × lean × (left − right).

import { mark, release, Span } from '../../../../model/assembly/memory';
import { Node, nodeAt, rightOf } from '../../../../model/assembly/node';
import { amounts, playerOf, Points, ruleOf, Tree, vectorsFor } from './model';
import { path } from './path';
import { Rows } from './rows';

/** Rows are taken eight at a time, in four vectors. Their numbers for one point follow those for the last. */
const GROUP_ROWS = 8;

/** A class, since only methods can be marked for inlining. `isRising` is a constant at each call. */
class Pass {
  /**
   * For two rows at one point. On the way down it divides their reach. On the way up it puts their mean in
   * place of the reach, and returns their credit before the lean.
   */
  @inline static step(
    isRising: bool,
    own: Span<f64>,
    left: Span<f64>,
    right: Span<f64>,
    at: i32,
    share: v128,
    presence: v128,
    lean: v128,
  ): v128 {
    const chance = f64x2.add(share, f64x2.mul(presence, lean));
    const reach = own.vector(at);
    if (!isRising) {
      const leftward = f64x2.mul(reach, chance);
      left.setVector(at, leftward);
      right.setVector(at, f64x2.sub(reach, leftward));
      return reach;
    }
    const other = right.vector(at);
    const difference = f64x2.sub(left.vector(at), other);
    own.setVector(at, f64x2.add(other, f64x2.mul(chance, difference)));
    return f64x2.mul(f64x2.sub(presence, f64x2.mul(presence, presence)), f64x2.mul(reach, difference));
  }

  @inline static credit(credits: Span<f64>, row: i32, lean: v128, sum: v128): void {
    if (row < rowCount) credits.setVector(row, f64x2.add(credits.vector(row), f64x2.mul(lean, sum)));
  }

  /** A leaf's numbers are the same at every point and in every group, so it keeps only one group of them. */
  @inline static over(
    isRising: bool,
    node: i32,
    own: Span<f64>,
    left: Span<f64>,
    right: Span<f64>,
    presences: Span<f64>,
    leans: Span<f64>,
  ): void {
    const share = f64x2.splat(amounts[node]);
    const leftStep = nodeAt(node + 1).isLeaf ? 0 : GROUP_ROWS;
    const rightStep = nodeAt(rightOf(node)).isLeaf ? 0 : GROUP_ROWS;
    const credits = rows.sheet.column(playerOf[nodeAt(node).column]).from(firstRow);
    const points = pointCount;
    for (let row = 0; row < width; row += GROUP_ROWS) {
      const a = leans.vector(row);
      const b = leans.vector(row + 2);
      const c = leans.vector(row + 4);
      const d = leans.vector(row + 6);
      let ofA = f64x2.splat(0),
        ofB = ofA,
        ofC = ofA,
        ofD = ofA;
      for (let point = 0; point < points; point++) {
        const presence = v128.load64_splat(presences.address(point));
        ofA = f64x2.add(ofA, Pass.step(isRising, own, left, right, 0, share, presence, a));
        ofB = f64x2.add(ofB, Pass.step(isRising, own, left, right, 2, share, presence, b));
        ofC = f64x2.add(ofC, Pass.step(isRising, own, left, right, 4, share, presence, c));
        ofD = f64x2.add(ofD, Pass.step(isRising, own, left, right, 6, share, presence, d));
        own = own.from(GROUP_ROWS);
        left = left.from(leftStep);
        right = right.from(rightStep);
      }
      if (!isRising) continue;
      Pass.credit(credits, row, a, ofA);
      Pass.credit(credits, row + 2, b, ofB);
      Pass.credit(credits, row + 4, c, ofC);
      Pass.credit(credits, row + 6, d, ofD);
    }
  }
}

let rows = changetype<Rows>(0);
let firstRow = 0;
let rowCount = 0;
/** `rowCount`, rounded up to whole groups. */
let width = 0;
let rule = changetype<Points>(0);
let pointCount = 0;
/** Per position on the path: all ones for each row that has passed that player's tests. */
let passing = changetype<Span<Span<f64>>>(0);
let everyRow = changetype<Span<f64>>(0);

/** Adds one tree's values for `count` rows from `first`, which is a multiple of eight. */
export function walkBand(all: Rows, first: i32, count: i32, tree: Tree): void {
  if (nodeAt(tree.root).isLeaf) return;
  const start = mark();
  rows = all;
  firstRow = first;
  rowCount = count;
  width = (count + GROUP_ROWS - 1) & -GROUP_ROWS;
  rule = ruleOf(vectorsFor(tree.longestPath));
  pointCount = 2 * vectorsFor(tree.longestPath);
  passing = Span.of<Span<f64>>(tree.longestPath);
  everyRow = Span.of<f64>(width);
  for (let row = 0; row < width; row += 2) everyRow.setVector(row, i64x2.splat(-1));
  const reach = Span.of<f64>(width * pointCount);
  for (let cell = 0; cell < width * pointCount; cell++) {
    const point = (cell / GROUP_ROWS) % pointCount;
    const points = rule.at(point >> 1);
    const both = f64x2.mul(points.weight, f64x2.mul(points.overT, points.overRest));
    reach[cell] = point & 1 ? f64x2.extract_lane(both, 1) : f64x2.extract_lane(both, 0);
  }
  visit(tree.root, reach);
  release(start);
}

/** Turns each row's reach at a split into its expected leaf value from there. */
function visit(node: i32, own: Span<f64>): void {
  const start = mark();
  const split = nodeAt(node);
  const share = amounts[node];
  const length = path.length;
  const position = path.enter(playerOf[split.column]);
  const cover = path.covers[position];
  const passed = position === length ? everyRow : passing[position];

  const cells = width * pointCount;
  const left = Span.of<f64>(2 * cells + 3 * width + pointCount);
  const right = left.from(cells);
  const leans = right.from(cells);
  const wentLeft = leans.from(width);
  const wentRight = wentLeft.from(width);
  const presences = wentRight.from(width);
  findWays(split, share, passed, wentLeft, wentRight, leans);
  for (let point = 0; point < pointCount; point += 2) {
    const points = rule.at(point >> 1);
    presences.setVector(
      point,
      f64x2.div(points.t, f64x2.add(points.t, f64x2.mul(points.rest, f64x2.splat(cover)))),
    );
  }

  const other = rightOf(node);
  const endsLeft = nodeAt(node + 1).isLeaf;
  const endsRight = nodeAt(other).isLeaf;
  if (!endsLeft || !endsRight) Pass.over(false, node, own, left, right, presences, leans);
  passing[position] = wentLeft;
  path.covers[position] = cover * share;
  if (endsLeft) fillGroup(left, amounts[node + 1]);
  else visit(node + 1, left);
  passing[position] = wentRight;
  path.covers[position] = cover * (1 - share);
  if (endsRight) fillGroup(right, amounts[other]);
  else visit(other, right);

  Pass.over(true, node, own, left, right, presences, leans);
  passing[position] = passed;
  path.covers[position] = cover;
  path.truncate(length);
  release(start);
}

function findWays(
  split: Node,
  share: f64,
  passed: Span<f64>,
  left: Span<f64>,
  right: Span<f64>,
  leans: Span<f64>,
): void {
  const values = rows.columns.from(split.column * rows.stride + firstRow);
  const leftLean = f64x2.splat(1 - share);
  const rightLean = f64x2.splat(-share);
  for (let row = 0, end = width; row < end; row += 2) {
    const ways = split.masksOf(values.vector(row));
    const passes = passed.vector(row);
    left.setVector(row, v128.and(passes, ways));
    right.setVector(row, v128.andnot(passes, ways));
    leans.setVector(row, v128.and(passes, v128.bitselect(leftLean, rightLean, ways)));
  }
}

function fillGroup(group: Span<f64>, value: f64): void {
  for (let row = 0; row < GROUP_ROWS; row += 2) group.setVector(row, f64x2.splat(value));
}
