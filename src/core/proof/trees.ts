// Trees record how much of their training reached each node. Supposed training rows must reach them alike.
import { groupedBy } from '../maps';
import type { Feature } from '../model/model';
import type { TreeEnsemble } from '../model/trees';
import {
  fittedOn,
  ROWS_NOT_REPLAYED,
  silentSince,
  type Testimony,
  type TrainingRows,
  type Witness,
} from '../model/witness';
import { sumOf } from '../stats/sums';
import { columnsBehind, featureBlocks } from './blocks';
import { CoverComparison } from './cover-comparison';
import { featuresTested, nodeSums, type Hessian, type NodeSums } from './leaf-sums';

export interface TreeRecord {
  readonly features: readonly Feature[];
  readonly trees: TreeEnsemble;
  /** For each node, of the first trees or all: how many rows reached it or, with `weighing`, their weight. */
  readonly covers: ArrayLike<number>;
  /** Whether each tree saw only some of the rows. Unset where the file does not say. */
  readonly isSubsampled?: boolean;
  /** Set where training may have sent missing values another way than predicting does. */
  readonly misroutesGaps?: boolean;
  readonly rowCount?: number;
  /** For a bootstrap that can be drawn again: 1 at the place of each row that a tree drew. */
  readonly drawn?: (tree: number, rowCount: number) => Uint8Array;
  readonly weighing?: {
    /** `unknown` where a cover tells only that some row reached the node. */
    readonly hessian?: { readonly of: Hessian; readonly treesPerRound: number } | 'unknown';
    /** What the second class's weights were multiplied by. */
    readonly positiveWeight?: number;
  };
}

/** Steps from node to node that a test may take, beyond its first trees. */
const MOST_STEPS = 3_000_000;
const FEWEST_TREES = 2;
/** Fewer could match another split by chance. */
const FEWEST_LEAVES = 5;
const MOST_NEAR_MISSES = 0.005;
/** So many leaves that hold just the rows that they recorded, with none that holds fewer, are no accident. */
const ENOUGH_EXACT_LEAVES = 25;
/** Wrong values can send a few rows down a split by luck. */
const LEAST_EVIDENCE = 15;
const SAMPLED_ROWS = 500;

/** The columns that some trees split on. */
function columnsTested(some: Iterable<number>, trees: TreeEnsemble, columns: readonly string[]): Set<string> {
  const isTested = featuresTested(trees, some, columns.length);
  return new Set(columns.filter((_, feature) => isTested[feature]));
}

/** As many as are cheap. Those that test a new column come first, unless each rests on the ones before. */
function chooseTrees(
  { trees, covers, weighing }: TreeRecord,
  rowCount: number,
  columns: readonly string[],
): number[] {
  const recorded = [...trees.treeMargin.keys()].filter((tree) => trees.treeStart[tree + 1] <= covers.length);
  const size = covers.length / recorded.length;
  // Trees that are grown in full are lopsided.
  const depth = 1 + Math.log2(size) * (size > 1000 ? 2 : 1);
  const affordable = Math.max(FEWEST_TREES, Math.floor(MOST_STEPS / (rowCount * depth)));
  if (affordable >= recorded.length || typeof weighing?.hessian === 'object')
    return recorded.slice(0, affordable);
  const tested = new Set<string>();
  const telling = recorded.filter((tree) => {
    const before = tested.size;
    for (const column of columnsTested([tree], trees, columns)) tested.add(column);
    return tested.size > before;
  });
  return [...new Set([...telling, ...recorded])].slice(0, affordable);
}

/** Where weights were given that we cannot replay, they are usually one for each class: the two that fit best. */
function withClassWeights({ trees, covers }: TreeRecord, sums: readonly NodeSums[]): Float64Array[] {
  let [aa, ab, bb, ac, bc] = [0, 0, 0, 0, 0];
  for (const { tree, all, marked } of sums) {
    all.forEach((total, node) => {
      const [a, b, cover] = [total - marked[node], marked[node], covers[trees.treeStart[tree] + node]];
      [aa, ab, bb, ac, bc] = [aa + a * a, ab + a * b, bb + b * b, ac + a * cover, bc + b * cover];
    });
  }
  const [first, second] = [ac * bb - bc * ab, bc * aa - ac * ab].map((each) => each / (aa * bb - ab * ab));
  return sums.map(({ all, marked }) =>
    all.map((total, node) => first * (total - marked[node]) + second * marked[node] || 0),
  );
}

function weightsFor({ weighing }: TreeRecord, { weights, target }: TrainingRows): TrainingRows['weights'] {
  const { positiveWeight = 1, hessian } = weighing ?? {};
  if (!weighing) return undefined;
  if (hessian === 'unknown' || weights === 'unknown') return 'unknown';
  if (positiveWeight === 1) return weights;
  return target?.map((label, row) => (label === 1 ? positiveWeight : 1) * (weights?.[row] ?? 1)) ?? 'unknown';
}

const ASTRAY = 'the rows do not reach the leaves that the trees recorded';

/** The columns that the model reads and that none of the chosen trees tests. */
function untestedBy(chosen: readonly number[], trees: TreeEnsemble, columns: readonly string[]): string[] {
  const tested = columnsTested(chosen, trees, columns);
  const read = columns.every((name) => tested.has(name))
    ? []
    : columnsTested(trees.treeMargin.keys(), trees, columns);
  return [...read].filter((name) => !tested.has(name));
}

/** The sums that should equal the record's: those of the rows that were drawn, of the weights that fit, or of all. */
function replaySums(record: TreeRecord, training: TrainingRows, chosen: readonly number[]) {
  const { features, trees, drawn, weighing, rowCount } = record;
  const { rows, target, isOrdered, mayBeFewer, mayBeMore } = training;
  const weights = weightsFor(record, training);
  const isWeighed = weights !== 'unknown';
  const isRedrawn = drawn !== undefined && isOrdered && !mayBeFewer && (!mayBeMore || rowCount !== undefined);
  const classes = isWeighed || !target ? undefined : Uint8Array.from(rows, (row) => +(target[row] === 1));
  const sums = nodeSums(training, {
    features,
    trees,
    chosen,
    weights: isWeighed ? weights : undefined,
    hessian: weighing?.hessian === 'unknown' ? undefined : weighing?.hessian,
    marks: chosen.map((tree) => (isRedrawn ? drawn(tree, rowCount ?? rows.length) : classes)),
  });
  const replayed = classes
    ? withClassWeights(record, sums)
    : sums.map(({ all, marked }) => (isRedrawn ? marked : all));
  return { sums, replayed, isWeighed, isRedrawn };
}

/** The columns behind features with too little evidence. A column's indicators, as of a one-hot encoding, pool theirs. */
function barelyChecked(
  { features, trees }: TreeRecord,
  training: TrainingRows,
  chosen: readonly number[],
  evidence: ReadonlyMap<number, number>,
): string[] {
  const columns = columnsBehind(training, features);
  const [{ values }] = featureBlocks(
    { ...training, rows: training.rows.subarray(0, SAMPLED_ROWS) },
    features,
  );
  const isUsed = featuresTested(trees, chosen, features.length);
  const pools = groupedBy(
    [...features.keys()].filter((feature) => isUsed[feature]),
    (feature) => (new Set(values(feature)).size <= 2 ? columns[feature] : feature),
  );
  const weak = [...pools.values()].filter(
    (pool) => sumOf(pool.map((feature) => evidence.get(feature) ?? 0)) < LEAST_EVIDENCE,
  );
  return [...new Set(weak.map(([feature]) => columns[feature]))];
}

function testTrees(record: TreeRecord, training: TrainingRows): Testimony {
  const { features, trees, covers, weighing, misroutesGaps } = record;
  const { rows, mayBeMore } = training;
  const columns = columnsBehind(training, features);
  const chosen = chooseTrees(record, rows.length, columns);
  const { sums, replayed, isWeighed, isRedrawn } = replaySums(record, training, chosen);
  const compared = (stopsAtGaps?: boolean) =>
    new CoverComparison(
      record,
      sums.map(({ tree, squares, nearMisses, gaps }, at) => ({
        tree,
        replayed: replayed[at],
        squares,
        nearMisses,
        allowed: MOST_NEAR_MISSES * rows.length,
        gaps: stopsAtGaps ? gaps : undefined,
      })),
    );
  const whole = compared();
  if (whole.isNeverUnder && whole.isNeverOver)
    return whole.exactLeaves >= FEWEST_LEAVES
      ? { verdict: 'confirms', untested: untestedBy(chosen, trees, columns) }
      : silentSince('its trees have too few leaves');

  if (!isWeighed) {
    const isUnreached = ({ tree, all }: NodeSums) =>
      all.some((sum, node) => sum === 0 && covers[trees.treeStart[tree] + node] > 0);
    return !mayBeMore && sums.some(isUnreached)
      ? { verdict: 'contradicts', cause: ASTRAY }
      : silentSince('its leaves hold weights that cannot be replayed', true);
  }
  // A weight of 0 leaves a row out of the counts.
  const isSubsampled = record.isSubsampled !== false || (!weighing && training.weights !== undefined);
  const mayBeFewer = training.mayBeFewer || (isSubsampled && !isRedrawn);
  if (mayBeFewer && mayBeMore) return ROWS_NOT_REPLAYED;
  const trusted = misroutesGaps ? compared(true) : whole;
  if (!(trusted.isNeverUnder || mayBeMore) || !(trusted.isNeverOver || mayBeFewer))
    return {
      verdict: 'contradicts',
      cause: ASTRAY,
      column: mayBeFewer || mayBeMore ? undefined : trusted.culprit(columns),
    };
  // With room to spare in most leaves a few wrong values would pass, so this speaks for the rows alone.
  const isTelling = trusted.exactLeaves >= ENOUGH_EXACT_LEAVES || trusted.isLikeSubsample();
  if (isTelling) {
    const evidence = trusted.evidenceByFeature([...(mayBeMore ? [] : [-1]), ...(mayBeFewer ? [] : [1])]);
    const hidden = barelyChecked(record, training, chosen, evidence);
    return { verdict: 'confirms', untested: columns, hidden };
  }
  if (mayBeMore || training.mayBeFewer) return ROWS_NOT_REPLAYED;
  return mayBeFewer
    ? silentSince('its trees may each have seen only some of the rows')
    : silentSince('this scikit-learn does not record where rows with missing values went', true);
}

export const treeWitness = (record: TreeRecord): Witness =>
  fittedOn(record.rowCount, { test: (training) => testTrees(record, training) });
