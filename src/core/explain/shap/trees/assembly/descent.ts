// Carries rows' patterns down a tree (Nadel and Wettenstein's Woodelf). Where a subtree is small, the rows
// that it treats alike collapse into one, so that most of the work is done on few rows.

import { mark, release, Span } from '../../../../model/assembly/memory';
import { nodeAt, rightOf } from '../../../../model/assembly/node';
import { SLICE_CYCLES } from './slice';
import { amounts, playerOf, trees } from './model';
import { path } from './path';
import { Patterns } from './patterns';
import { Rows } from './rows';

const MOST_KEY_BITS = 16;
const FEWEST_TO_COLLAPSE = 32;
/** A subtree of so few splits is worth one pass over the rows even if few of them collapse. */
const TWIG_SPLITS = 3;
const ROWS_PER_KEY = 16;

/** The nodes whose leaves are still to be done. */
let from = 0;
let to = 0;
let work: f64 = 0;

export function spend(cycles: f64): void {
  work += cycles;
}

/**
 * Visits the leaves among nodes `first` to `end`, which lie in the trees given, or as many as a slice of
 * work allows. Returns the node to go on from. `pass` decides what happens at leaves and to collapsed rows.
 */
export function descend<Pass>(
  pass: Pass,
  rows: Rows,
  firstTree: i32,
  endTree: i32,
  first: i32,
  end: i32,
): i32 {
  from = first;
  to = end;
  work = 0;
  for (let tree = firstTree; tree < endTree; tree++)
    visit<Pass>(pass, rows, trees.at(tree).root, trees.at(tree).end, 0);
  return to;
}

/** The subtree of `node` ends before node `end`; `rank` splits of the tree come before it. */
function visit<Pass>(pass: Pass, rows: Rows, node: i32, end: i32, rank: i32): void {
  if (end <= from || node >= to) return;
  const splits = (end - node) >> 1;
  if (splits > 0 && (node < from || end > to || !worthCollapsing(rows, splits))) {
    visitChildren<Pass>(pass, rows, node, end, rank);
    return;
  }
  if (work > SLICE_CYCLES && !rows.areClasses) {
    to = node;
    return;
  }
  const start = mark();
  spend(f64(rows.count) * (path.length + splits + 4));
  if (splits === 0) {
    rows.patterns.bits = path.length;
    pass.leaf(rows, amounts[node]);
  } else {
    const keys = keysOf(rows, node, end, rank);
    const classes = keys.planes[0];
    // Among many rows most keys occur, and it is quicker to take them all than to find out which.
    const few = rows.count >> keys.bits >= ROWS_PER_KEY;
    const collapsed = Rows.ofKeys(few ? Patterns.all(keys.bits) : keys.distinct(classes), rank);
    pass.subtree(rows, classes, collapsed, node, end, rank);
  }
  release(start);
}

function worthCollapsing(rows: Rows, splits: i32): bool {
  const bits = path.length + splits;
  if (rows.count < FEWEST_TO_COLLAPSE || bits > MOST_KEY_BITS) return false;
  return rows.count >> bits > 0 || (splits <= TWIG_SPLITS && !rows.areClasses);
}

/** Each row's pattern, with a bit above it for each split of the subtree. */
function keysOf(rows: Rows, node: i32, end: i32, rank: i32): Patterns {
  const keys = Patterns.of(rows.count, path.length + ((end - node) >> 1));
  let source = rows.patterns.planes[0];
  for (let split = 0; node < end; node++) {
    if (nodeAt(node).isLeaf) continue;
    rows.flag(nodeAt(node), rank + split, true, path.length + split, source, keys.planes[0]);
    source = keys.planes[0];
    split++;
  }
  return keys;
}

export function visitChildren<Pass>(pass: Pass, rows: Rows, node: i32, end: i32, rank: i32): void {
  const start = mark();
  const split = nodeAt(node);
  const right = rightOf(node);
  const length = path.length;
  const position = path.enter(playerOf[split.column]);
  const cover = path.covers[position];
  const planes = rows.patterns.planes;
  const word = position >> 5;
  if (position === length && position === word << 5 && word > 0) planes[word] = Span.zeroed<i32>(rows.count);
  const plane = planes[word];
  planes[word] = Span.of<i32>(rows.count);

  if (right > from) {
    rows.flag(split, rank, false, position & 31, plane, planes[word]);
    path.covers[position] = cover * amounts[node];
    visit<Pass>(pass, rows, node + 1, right, rank + 1);
  }
  if (right < to) {
    rows.flag(split, rank, true, position & 31, plane, planes[word]);
    path.covers[position] = cover * (1 - amounts[node]);
    visit<Pass>(pass, rows, right, end, rank + ((right - node) >> 1));
  }
  planes[word] = plane;
  path.covers[position] = cover;
  path.truncate(length);
  release(start);
}
