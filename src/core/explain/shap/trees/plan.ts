// Cuts a job into tasks. The cuts depend only on the job's shape, so sums are the same on any thread count.

import { FEWEST_BAND_ROWS, LONGEST_BAND_PATH } from './assembly/slice';
import type { Forest } from './forest';

/** The leaves that one task handles: those among nodes `first` to `end`, of trees `firstTree` to `endTree`. */
export interface Segment {
  readonly firstTree: number;
  endTree: number;
  readonly first: number;
  end: number;
  /** How many leaves have a path of each length. */
  readonly leavesByLength: number[];
  leafCount: number;
  /** The most that a census of the background can take. */
  censusBytes: number;
  /** Rough processor cycles to walk it with a row alone, and for each row of a band. */
  aloneCycles: number;
  bandedCycles: number;
}

const MOST_CENSUS_BYTES = 2 ** 25;
/** Each task copies its columns in and its attributions out; this many leaves a column make that negligible. */
const LEAVES_PER_COLUMN = 100;
const MOST_SEGMENTS = 32;
const MOST_BLOCK_ROWS = 2 ** 14;
const MOST_BLOCK_CELLS = 2 ** 22;
/** Row and background patterns compared at one leaf, which cannot be interrupted. */
const MOST_COMPARISONS = 2 ** 27;
/** Up to this path length a leaf's table bounds its cost. */
const SHORT_PATH = 18;
/** Set so that walks give way to patterns where, on a deep forest, the two take equally long. */
const BAND_SAVING = 2.25;

const patternCount = (length: number, rowCount: number) =>
  length < 30 ? Math.min(1 << length, rowCount) : rowCount;

/** Segments end with a tree, unless a census would outgrow its bound first. */
export function planSegments(forest: Forest, backgroundRows: number): Segment[] {
  const leafCount = forest.trees.reduce((sum, { root, end }) => sum + (end - root + 1) / 2, 0);
  const width = Math.max(forest.playerCount, forest.packed.columns.length);
  const affordable = Math.min(leafCount / (LEAVES_PER_COLUMN * width), MOST_SEGMENTS);
  // An even number of like segments leaves no thread of two idle at the end.
  const wantedLeaves = leafCount / Math.max(2 * Math.floor(affordable / 2), 1);
  const segments = [emptySegment(0, 0)];
  for (const [index, tree] of forest.trees.entries()) {
    for (let node = tree.root, start = tree.root; node < tree.end; node++) {
      const length = forest.pathLengths[node];
      if (length < 0) continue;
      const bytes = backgroundRows && 16 + patternCount(length, backgroundRows) * (12 + 4 * (length >> 5));
      let segment = segments[segments.length - 1];
      const enough = start === tree.root && segment.leafCount >= wantedLeaves;
      const full = segment.leafCount > 0 && segment.censusBytes + bytes > MOST_CENSUS_BYTES;
      if (enough || full) segments.push((segment = emptySegment(index, start)));
      segment.endTree = index + 1;
      segment.end = start = node + 1;
      segment.leavesByLength[length] = (segment.leavesByLength[length] ?? 0) + 1;
      segment.leafCount++;
      segment.censusBytes += bytes;
      const alone = 15 + 3 * tree.longestPath;
      segment.aloneCycles += alone;
      segment.bandedCycles += tree.longestPath > LONGEST_BAND_PATH ? alone : alone / BAND_SAVING;
    }
  }
  return segments;
}

const emptySegment = (firstTree: number, first: number): Segment => ({
  firstTree,
  endTree: firstTree,
  first,
  end: first,
  leavesByLength: [],
  leafCount: 0,
  censusBytes: 0,
  aloneCycles: 0,
  bandedCycles: 0,
});

/** Rows per task: as many as memory allows, with `width` numbers a row, in blocks of even size. */
export function planBlockRows(forest: Forest, rowCount: number, width: number, backgroundRows = 0): number {
  const most = Math.min(
    MOST_BLOCK_ROWS,
    MOST_BLOCK_CELLS / Math.max(width, forest.packed.columns.length),
    forest.longestPath > SHORT_PATH ? MOST_COMPARISONS / backgroundRows : Infinity,
  );
  return Math.ceil(rowCount / Math.ceil(rowCount / Math.max(most, 1))) || 1;
}

/** Rough processor cycles to explain `rowCount` rows by their patterns. */
export function patternCycles({ leavesByLength }: Segment, rowCount: number): number {
  return leavesByLength.reduce((sum, leaves, length) => {
    const solving = Math.min(2 ** length * (length + 5), rowCount * length * length);
    return (
      sum + leaves * (400 + solving + rowCount * (2 + length * Math.min(1, 2 ** length / rowCount + 0.2)))
    );
  }, 0);
}

/** The same for path-dependent values by walks. */
export const walkCycles = ({ aloneCycles, bandedCycles }: Segment, rowCount: number): number =>
  rowCount * (rowCount < FEWEST_BAND_ROWS ? aloneCycles : bandedCycles);

export const isWalked = (segment: Segment, rowCount: number): boolean =>
  walkCycles(segment, rowCount) < patternCycles(segment, rowCount);
