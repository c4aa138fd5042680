// What a CatBoost model recorded of its training rows: the weight in each leaf, and the counts behind its statistics.
import { buildEnsemble, type SourceTree } from '../../core/model/ensemble-builder';
import {
  confirmingOnly,
  SILENT,
  type Testimony,
  type TrainingRows,
  type Witness,
} from '../../core/model/witness';
import { columnsBehind, featureBlocks } from '../../core/proof/blocks';
import { FEWEST_COUNTS } from '../../core/proof/statistics';
import { treeWitness } from '../../core/proof/trees';
import { countTo } from '../../core/stats/indices';
import { sumOf } from '../../core/stats/sums';
import type { Document } from './document';
import { SplitFeatures } from './features';
import { readTrees } from './trees';

/** Leaves that differ only in a statistic are merged. Their values are of no use afterwards. */
function withoutStatistics(tree: Document['oblivious_trees'][number], width: number) {
  const splits = tree.splits ?? [];
  const levels = [...splits.keys()].filter((level) => splits[level].split_type !== 'OnlineCtr');
  const weights = new Float64Array(2 ** levels.length);
  Array.from(tree.leaf_weights ?? []).forEach((weight, leaf) => {
    weights[levels.reduce((merged, level, bit) => merged | (((leaf >> level) & 1) << bit), 0)] += weight;
  });
  return {
    splits: levels.map((level) => splits[level]),
    leaf_weights: weights,
    leaf_values: new Float64Array(weights.length * width),
  };
}

/** Training computes statistics otherwise than predicting does, so only the other splits can be followed. */
function leafWitness(document: Document): { witness?: Witness; features: SplitFeatures } {
  const [, base] = document.scale_and_bias;
  const features = new SplitFeatures(document);
  const oblivious = document.oblivious_trees.map((tree) => withoutStatistics(tree, base.length));
  const sources = readTrees({ ...document, oblivious_trees: oblivious }, features).map(
    (tree): SourceTree => ({
      ...tree,
      node(id) {
        const node = tree.node(id);
        const isStatistic = 'feature' in node && features.compared[node.feature].statistic;
        return isStatistic ? { cover: node.cover, values: base } : node;
      },
    }),
  );
  const trees = buildEnsemble(sources, {
    base,
    featureCount: features.compared.length,
    leafWidth: base.length,
  });
  if (!trees.cover) return { features };
  const weights = document.model_info.params.data_processing_options?.class_weights ?? [];
  const [first, second] = weights.length === 2 ? weights : [1, 1];
  const witness = treeWitness({
    features: features.compared.map(({ parts }) => features.parts[parts[0]]),
    trees,
    covers: trees.cover.map((cover) => cover / first),
    isSubsampled: false,
    weighing: { positiveWeight: second / first },
  });
  // Where it shuffles the rows, as it does for statistics, CatBoost adds up their weights in the wrong leaves.
  return { witness: confirmingOnly([witness])![0], features };
}

/** The tables that count each training row once, as far as each brings in another column. */
function tablesOfRows({ model_info: { params } }: Document, { compared, parts: features }: SplitFeatures) {
  const { counter_calc_method: method, ctr_leaf_count_limit: limit = 0 } = params.cat_feature_params ?? {};
  const covered = new Set<number>();
  return compared
    .flatMap(({ parts, statistic }) => (statistic ? { parts, ...statistic } : []))
    .filter(
      ({ type }) => type === 'Borders' || type === 'Buckets' || (type === 'Counter' && method === 'SkipTest'),
    )
    .filter(({ counts }) => counts.rows.length < limit && !params.data_processing_options?.eval_fraction)
    .toSorted((a, b) => a.parts.length - b.parts.length)
    .filter(({ parts }) => {
      const before = covered.size;
      for (const part of parts) covered.add(features[part].input);
      return covered.size > before;
    });
}

function recount(document: Document, features: SplitFeatures, training: TrainingRows) {
  const names = columnsBehind(training, features.parts);
  // A tally starts with the rows that the model never met.
  const tables = tablesOfRows(document, features).map((table) => ({
    ...table,
    tally: new Int32Array(table.counts.rows.length + 1),
  }));
  for (const { rows, values } of featureBlocks(training, features.parts))
    for (const { parts, counts, tally } of tables)
      for (const place of counts.placesOf(parts.map(values), countTo(rows.length))) tally[place + 1]++;
  return tables.map(({ parts, counts, tally }) => ({
    columns: parts.map((part) => names[part]),
    size: counts.rows.length,
    holds: [0, ...counts.rows.map(sumOf)].every((count, at) => count === tally[at]),
  }));
}

export function trainingWitness(document: Document, features: SplitFeatures): Witness {
  let leaves: ReturnType<typeof leafWitness> | undefined;
  const test = (training: TrainingRows): Testimony => {
    const tables = recount(document, features, training);
    const [held, off] = [tables.filter(({ holds }) => holds), tables.filter(({ holds }) => !holds)];
    const counted = new Set(held.flatMap(({ columns }) => columns));
    const areRowsCounted = sumOf(held.map(({ size }) => size)) >= FEWEST_COUNTS;
    if (off.length > 0 && !training.mayBeFewer && !training.mayBeMore) {
      const column = areRowsCounted ? off[0].columns.find((name) => !counted.has(name)) : undefined;
      return { verdict: 'contradicts', cause: 'its counts of the categories are others', column };
    }
    leaves ??= leafWitness(document);
    const testimony = leaves.witness?.test(training) ?? SILENT;
    if (testimony.verdict !== 'confirms' && !areRowsCounted) return testimony;
    const plain = leaves.features.compared.flatMap(({ parts, statistic }) => (statistic ? [] : parts));
    const split = columnsBehind(
      training,
      plain.map((part) => leaves!.features.parts[part]),
    );
    const isFollowed = (name: string) =>
      testimony.verdict === 'confirms' && split.includes(name) && !testimony.untested.includes(name);
    // A count tells only on which side of one border a number lies.
    const untested = [...new Set(columnsBehind(training, features.parts))].filter(
      (name) => !isFollowed(name) && (split.includes(name) || !counted.has(name)),
    );
    return {
      verdict: 'confirms',
      untested,
      hidden: testimony.verdict === 'confirms' ? testimony.hidden : untested,
    };
  };
  return { test };
}
