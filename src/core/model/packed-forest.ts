import { COLUMN_SHIFT, LOOKS_UP_CATEGORY, NODE_BYTES, SENDS_MISSING_LEFT } from './assembly/node-layout';
import { CATEGORICAL, goesLeft, MISSING_LEFT, type TreeEnsemble } from './trees';

/** A feature as the kernels read it: its own values, or for category tests their codes. */
export interface PackedColumn {
  readonly feature: number;
  readonly codes?: Map<number, number>;
}

/** An ensemble laid out for the kernels. Nodes keep their numbers. */
export interface PackedForest {
  /** Only the features that some split tests. */
  readonly columns: readonly PackedColumn[];
  /** Per node, a float64 threshold, an int32 test and an int32 jump to the right child. */
  readonly nodes: Int32Array;
  /** A bit per category split and code, set for left. The split's threshold is where its bits start. */
  readonly leftCategories: Uint8Array;
}

const [MISSING_CODE, UNKNOWN_CODE] = [0, 1];
/** No category set holds it. */
const UNKNOWN_VALUE = 0.5;
/** The high word of a NaN. No value is below a leaf's threshold, whose low word locates its values. */
const NAN_HIGH_WORD = 0x7ff80000;

const packedForests = new WeakMap<TreeEnsemble, PackedForest>();

export function packForest(trees: TreeEnsemble): PackedForest {
  if (!packedForests.has(trees)) packedForests.set(trees, pack(trees));
  return packedForests.get(trees)!;
}

function pack(trees: TreeEnsemble): PackedForest {
  const { feature, flags, right, threshold } = trees;
  const nodes = new Int32Array(new SharedArrayBuffer(feature.length * NODE_BYTES));
  const thresholds = new Float64Array(nodes.buffer);
  const columns: PackedColumn[] = [];
  const columnOf: number[] = [];
  const categorySplits: number[] = [];
  for (let node = 0; node < feature.length; node++) {
    if (feature[node] < 0) {
      nodes[4 * node] = right[node];
      nodes[4 * node + 1] = NAN_HIGH_WORD;
      continue;
    }
    const categorical = (flags[node] & CATEGORICAL) !== 0;
    const column = (columnOf[2 * feature[node] + Number(categorical)] ??=
      columns.push({ feature: feature[node], codes: categorical ? new Map() : undefined }) - 1);
    const kind = categorical ? LOOKS_UP_CATEGORY : flags[node] & MISSING_LEFT ? SENDS_MISSING_LEFT : 0;
    thresholds[2 * node] = threshold[node];
    nodes[4 * node + 2] = (column << COLUMN_SHIFT) | kind;
    nodes[4 * node + 3] = (right[node] - node) * NODE_BYTES;
    if (categorical) categorySplits.push(node);
  }

  const codesAt = (node: number) => columns[nodes[4 * node + 2] >> COLUMN_SHIFT].codes!;
  for (const node of categorySplits) {
    const codes = codesAt(node);
    for (const member of trees.categorySets[threshold[node]]) {
      if (!codes.has(member)) codes.set(member, UNKNOWN_CODE + 1 + codes.size);
    }
  }
  const bitCount = categorySplits.reduce((sum, node) => sum + 2 + codesAt(node).size, 0);
  const leftCategories = new Uint8Array(new SharedArrayBuffer(Math.ceil(bitCount / 8)));
  let bit = 0;
  for (const node of categorySplits) {
    thresholds[2 * node] = bit;
    for (const value of [NaN, UNKNOWN_VALUE, ...codesAt(node).keys()]) {
      if (goesLeft(trees, node, value)) leftCategories[bit >> 3] |= 1 << (bit & 7);
      bit++;
    }
  }
  return { columns, nodes, leftCategories };
}

/** The values of each packed column. Only the features that some split tests are asked for. */
export function packColumns(
  forest: PackedForest,
  valuesOf: (feature: number) => Float64Array,
): Float64Array[] {
  return forest.columns.map(({ feature, codes }) => {
    const values = valuesOf(feature);
    if (!codes) return values;
    const coded = new Float64Array(values.length);
    for (let row = 0; row < values.length; row++) {
      coded[row] = Number.isNaN(values[row]) ? MISSING_CODE : (codes.get(values[row]) ?? UNKNOWN_CODE);
    }
    return coded;
  });
}
