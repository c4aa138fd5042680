import { create, Span } from '../../../../model/assembly/memory';
import { nodeAt } from '../../../../model/assembly/node';
import { Tally } from './census';
import { spend, visitChildren } from './descent';
import { solveByCovers } from './leaf-covers';
import { solveByMatches } from './leaf-matches';
import { solveByTable } from './leaf-table';
import { playerOf, vectorsFor } from './model';
import { path } from './path';
import { Patterns } from './patterns';
import { Rows } from './rows';
import { Sheet } from './sheet';

/** Bounds a leaf's tables to 15 MB. */
const MOST_TABLE_BITS = 18;
/** So few rows are not worth sorting into classes. */
const FEW_ROWS = 4;

/** The pass that adds each leaf's attributions to the rows' sheet. */
@unmanaged
export class Explaining {
  /** The next leaf's background; absent for path-dependent values. */
  tally: Tally | null;

  static against(census: Tally | null): Explaining {
    const pass = create<Explaining>();
    pass.tally = census;
    return pass;
  }

  leaf(rows: Rows, value: f64): void {
    const tally = this.tally;
    if (tally) this.tally = tally.next;
    if (value === 0 || path.length === 0) return;
    if (tally && rows.count <= FEW_ROWS && !rows.areClasses) {
      solveByMatches(rows.sheet, path.players, rows.patterns, value, tally);
      spend(f64(rows.count * (tally.count + 32)) * path.length);
      return;
    }
    const classes = Span.of<i32>(rows.count);
    const patterns = rows.patterns.distinct(classes);
    const sheet = Sheet.of(patterns.count, path.players, path.length, rows.sheet.pairs);
    solve(sheet, patterns, value, tally);
    rows.sheet.addFrom(sheet, classes, rows.count);
    spend(f64(rows.count) * sheet.columnCount);
  }

  /** Explains the classes on a sheet of the players on the path and in the subtree, then copies that to their rows. */
  subtree(rows: Rows, classes: Span<i32>, collapsed: Rows, node: i32, end: i32, rank: i32): void {
    const length = path.length;
    for (let at = node; at < end; at++) if (!nodeAt(at).isLeaf) path.enter(playerOf[nodeAt(at).column]);
    const players = Span.of<i32>(path.length);
    players.copy(path.players, path.length);
    collapsed.sheet = Sheet.of(collapsed.count, players, path.length, rows.sheet.pairs);
    path.truncate(length);
    visitChildren<Explaining>(this, collapsed, node, end, rank);
    rows.sheet.addFrom(collapsed.sheet, classes, rows.count);
    spend(f64(rows.count) * collapsed.sheet.columnCount);
  }
}

/** Every method is exact; this picks the one that should take the fewest cycles. */
function solve(sheet: Sheet, patterns: Patterns, value: f64, tally: Tally | null): void {
  const length = path.length;
  const vectors = vectorsFor(length);
  const cells = f64(patterns.count) * sheet.columnCount;
  const perEntry = (tally ? length : 2) + (sheet.pairs ? 7 : 3);
  const entries = 1 << length;
  const byTable = length > MOST_TABLE_BITS ? Infinity : (f64(entries) + 8) * vectors * perEntry + 1.5 * cells;
  let direct = 4 * cells * vectors;
  if (tally) {
    // Longer patterns clash more often.
    const matchingShare = 8 / f64(8 + length * length);
    direct = f64(patterns.count) * tally.count * (0.5 + matchingShare * (sheet.pairs ? 100 : 50)) + 4 * cells;
  }
  if (byTable < direct) solveByTable(sheet, patterns, value, tally);
  else if (tally) solveByMatches(sheet, path.inOrder, patterns, value, tally);
  else solveByCovers(sheet, patterns, value);
  spend(min(byTable, direct));
}
