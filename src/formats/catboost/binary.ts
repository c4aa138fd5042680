// CatBoost's .cbm: "CBM1", then blocks that each follow their size. Field numbers are those of model.fbs,
// features.fbs and ctr_data.fbs in its source.
import { corrupt, MAX_CLASSES, parseJson } from '../booster/validate';
import { Counts } from './counts';
import {
  readModelInfo,
  textFeatures,
  type Document,
  type Element,
  type Split,
  type Statistic,
} from './document';
import { FlatTable, viewOf } from './flatbuffer';

const CORE = { trees: 1, info: 2 };
const TREES = {
  dimension: 0,
  splits: 1,
  sizes: 2,
  starts: 3,
  categorical: 4,
  numeric: 5,
  oneHot: 6,
  statistics: 7,
  leafValues: 8,
  leafWeights: 9,
  steps: 10,
  leafOfNode: 11,
  estimated: 13,
  scale: 14,
  bias: 15,
  biases: 16,
};
const NUMERIC = { flatIndex: 2, borders: 3, name: 4, missing: 5 };
const CATEGORICAL = { flatIndex: 1, name: 2 };
const ONE_HOT = { index: 0, values: 1 };
const STATISTIC = { formula: 0, borders: 1 };
const FORMULA = { base: 0, targetBorder: 1, numerator: 2, denominator: 3, shift: 4, scale: 5 };
const BASE = { combination: 0, type: 1, targetClassifier: 2 };
const COMBINATION = { categorical: 0, numeric: 1, oneHot: 2 };
const COUNTS = { base: 0, index: 1, values: 2, rowCount: 3, classCount: 4 };

const STATISTIC_TYPES = [
  'Borders',
  'Buckets',
  'BinarizedTargetMeanValue',
  'FloatTargetMeanValue',
  'Counter',
  'FeatureFreq',
];
const MISSING_TREATMENTS = ['AsIs', 'AsFalse', 'AsTrue'];
/** A slot of a hash table: a 64-bit key, then its place among the counts. */
const SLOT_BYTES = 12;
const EMPTY_SLOT = 2n ** 64n - 1n;

function readBase(base: FlatTable): Pick<Statistic, 'elements' | 'ctr_type' | 'identifier'> {
  const combination = base.table(BASE.combination);
  const pairs = (field: number, second: 'float32' | 'int32') => {
    const [firsts, seconds] = (['int32', second] as const).map((type) => combination.numbers(field, type, 2));
    return Array.from({ length: firsts.length / 2 }, (_, at) => [firsts[2 * at], seconds[2 * at + 1]]);
  };
  const elements = [
    ...Array.from(combination.numbers(COMBINATION.categorical, 'int32'), (index): Element => ({
      combination_element: 'cat_feature_value',
      cat_feature_index: index,
    })),
    ...pairs(COMBINATION.numeric, 'float32').map(([index, border]): Element => ({
      combination_element: 'float_feature',
      float_feature_index: index,
      border,
    })),
    ...pairs(COMBINATION.oneHot, 'int32').map(([index, value]): Element => ({
      combination_element: 'cat_feature_exact_value',
      cat_feature_index: index,
      value,
    })),
  ];
  const type = STATISTIC_TYPES.at(base.number(BASE.type, 'uint8'));
  if (!type || elements.length === 0) throw corrupt('a category statistic is damaged');
  const identifier = JSON.stringify([elements, type, base.number(BASE.targetClassifier, 'int32')]);
  return { elements, ctr_type: type, identifier };
}

function readStatistic(statistic: FlatTable): Statistic {
  const formula = statistic.table(STATISTIC.formula);
  return {
    ...readBase(formula.table(FORMULA.base)),
    borders: statistic.numbers(STATISTIC.borders, 'float32'),
    target_border_idx: formula.number(FORMULA.targetBorder, 'int32'),
    prior_numerator: formula.number(FORMULA.numerator, 'float32'),
    prior_denomerator: formula.number(FORMULA.denominator, 'float32', 1),
    shift: formula.number(FORMULA.shift, 'float32'),
    scale: formula.number(FORMULA.scale, 'float32', 1),
  };
}

function readCounts(table: FlatTable): [identifier: string, Counts] {
  const { identifier, ctr_type: type } = readBase(table.table(COUNTS.base));
  const [index, values] = [viewOf(table.bytes(COUNTS.index)), viewOf(table.bytes(COUNTS.values))];
  // A mean is kept as a sum in float32 and a count.
  const isMean = type.endsWith('MeanValue');
  const width = isMean ? 2 : /^B/.test(type) ? table.number(COUNTS.classCount, 'int32') : 1;
  const entries: [bigint, number[]][] = [];
  for (let slot = 0; slot < index.byteLength; slot += SLOT_BYTES) {
    const key = index.getBigUint64(slot, true);
    if (key === EMPTY_SLOT) continue;
    if (width < 1 || 4 * width * (entries.length + 1) > values.byteLength) throw new RangeError();
    const start = 4 * width * index.getUint32(slot + 8, true);
    const counts = Array.from({ length: width }, (_, at) =>
      isMean && at === 0 ? values.getFloat32(start, true) : values.getInt32(start + 4 * at, true),
    );
    entries.push([key, counts]);
  }
  return [identifier, new Counts(entries, table.number(COUNTS.rowCount, 'int32'))];
}

/** The columns, and every split that the trees can refer to by number. */
function readFeatures(trees: FlatTable): { info: Document['features_info']; splits: Split[] } {
  const numeric = trees.tables(TREES.numeric).map((column) => ({
    feature_id: column.text(NUMERIC.name),
    flat_feature_index: column.number(NUMERIC.flatIndex, 'int32', -1),
    borders: column.numbers(NUMERIC.borders, 'float32'),
    nan_value_treatment: MISSING_TREATMENTS[column.number(NUMERIC.missing, 'uint8')],
  }));
  const oneHot = new Map(
    trees
      .tables(TREES.oneHot)
      .map((column) => [column.number(ONE_HOT.index, 'int32', -1), column.numbers(ONE_HOT.values, 'int32')]),
  );
  const categorical = trees.tables(TREES.categorical).map((column, index) => ({
    feature_id: column.text(CATEGORICAL.name),
    flat_feature_index: column.number(CATEGORICAL.flatIndex, 'int32', -1),
    values: oneHot.get(index) ?? [],
  }));
  const ctrs = trees.tables(TREES.statistics).map(readStatistic);
  const splits: Split[] = [];
  for (const [index, { borders }] of numeric.entries())
    for (const border of borders)
      splits.push({ split_type: 'FloatFeature', float_feature_index: index, border });
  for (const [index, values] of oneHot)
    for (const value of values) splits.push({ split_type: 'OneHotFeature', cat_feature_index: index, value });
  for (const { borders } of ctrs)
    for (const border of borders)
      splits.push({ split_type: 'OnlineCtr', split_index: splits.length, border });
  return {
    info: { float_features: numeric, categorical_features: categorical, ctrs, cat_features_hash: [] },
    splits,
  };
}

function readTrees(
  trees: FlatTable,
  splits: readonly Split[],
  width: number,
): Pick<Document, 'oblivious_trees' | 'trees'> {
  const [tested, sizes, starts, leafOfNode] = [TREES.splits, TREES.sizes, TREES.starts, TREES.leafOfNode].map(
    (field) => trees.numbers(field, 'int32'),
  );
  const [values, weights] = [TREES.leafValues, TREES.leafWeights].map((field) =>
    trees.numbers(field, 'float64'),
  );
  const steps = trees.numbers(TREES.steps, 'uint16', 2);
  const splitAt = (node: number): Split => {
    if (tested[node] in splits) return splits[tested[node]];
    throw corrupt('a tree tests a split that it lacks');
  };
  if (steps.length === 0) {
    let next = 0;
    const oblivious = Array.from(sizes, (depth, tree) => {
      const [first, end] = [next, (next += 2 ** depth)];
      if (depth < 0 || end * width > values.length) throw corrupt('a tree has the wrong number of leaves');
      return {
        splits: Array.from({ length: depth }, (_, level) => splitAt(starts[tree] + level)),
        leaf_values: values.subarray(first * width, end * width),
        leaf_weights: weights.subarray(first, end),
      };
    });
    return { oblivious_trees: oblivious, trees: [] };
  }

  // Children follow their parent. A step of 0 ends in the node's own leaf.
  if (steps.length * width > 8 * values.length) throw corrupt('a tree has the wrong number of leaves');
  const unclaimed = new Map<number, unknown>();
  const claim = (node: number) => {
    const subtree = unclaimed.get(node);
    if (unclaimed.delete(node)) return subtree;
    throw corrupt('its nodes do not form trees');
  };
  for (let node = steps.length / 2 - 1; node >= 0; node--) {
    const start = leafOfNode[node] >>> 0;
    const leaf = { value: values.subarray(start, start + width), weight: weights.at(start / width) };
    const [left, right] = [steps[2 * node], steps[2 * node + 1]].map((step) =>
      step ? claim(node + step) : leaf,
    );
    unclaimed.set(node, left === right ? leaf : { split: splitAt(node), left, right });
  }
  return { oblivious_trees: [], trees: Array.from(starts, claim) };
}

function readInfo(core: FlatTable): Document['model_info'] {
  const entries = core.tables(CORE.info).map((entry) => {
    const key = entry.text(0);
    return [
      key,
      key.endsWith('params') && entry.bytes(1).length > 0 ? parseJson(entry.bytes(1)) : entry.text(1),
    ];
  });
  return readModelInfo(Object.fromEntries(entries));
}

function readBlocks(bytes: Uint8Array): Document {
  let at = 'CBM1'.length;
  const nextSize = () => viewOf(bytes).getUint32((at += 4) - 4, true);
  const nextBlock = () => {
    const size = nextSize();
    if (at + size > bytes.length) throw new RangeError();
    return FlatTable.root(bytes.subarray(at, (at += size)));
  };
  const core = nextBlock();
  const trees = core.table(CORE.trees);
  if (trees.tables(TREES.estimated).length > 0) throw textFeatures();
  const { info, splits } = readFeatures(trees);
  const counts = new Map<string, Counts>();
  for (let left = info.ctrs.length > 0 ? nextSize() : 0; left > 0; left--)
    counts.set(...readCounts(nextBlock()));
  const width = trees.number(TREES.dimension, 'int32');
  if (!(width >= 1 && width <= MAX_CLASSES)) throw corrupt(`it has ${width} outputs`);
  const biases = trees.numbers(TREES.biases, 'float64');
  return {
    features_info: info,
    ctr_data: counts,
    model_info: readInfo(core),
    ...readTrees(trees, splits, width),
    scale_and_bias: [
      trees.number(TREES.scale, 'float64', 1),
      Array.from({ length: width }, (_, at) => biases.at(at) ?? trees.number(TREES.bias, 'float64')),
    ],
  };
}

export function readBinary(bytes: Uint8Array): Document {
  try {
    return readBlocks(bytes);
  } catch (error) {
    throw error instanceof RangeError ? corrupt('it is cut short, or points outside itself') : error;
  }
}
