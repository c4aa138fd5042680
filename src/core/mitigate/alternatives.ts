// The changes to features and settings that a search tries.
import type { Learner } from '../imitate/learner';
import type { Model } from '../model/model';
import { quantiles } from '../stats/quantiles';
import type { Column } from '../table/table';
import type { Change } from './methods';

/** Simpler models lean less on proxies, and respond to weights. */
const SIMPLER: readonly [names: RegExp, settings: Record<string, number>[]][] = [
  [/^(LogisticRegression|LinearSVC|SVC)$/, [{ C: 0.1 }, { C: 0.01 }]],
  [
    /^(DecisionTree|RandomForest|ExtraTrees)/,
    [{ min_samples_leaf: 10 }, { max_depth: 6 }, { random_state: 1 }, { random_state: 2 }],
  ],
  [/^GradientBoosting/, [{ max_depth: 2 }, { min_samples_leaf: 30 }]],
  [/^XGBClassifier/, [{ max_depth: 3 }, { max_depth: 2 }]],
  [/^LGBM/, [{ num_leaves: 12 }, { num_leaves: 4 }]],
  [/^HistGradientBoosting/, [{ max_leaf_nodes: 12 }, { max_leaf_nodes: 4 }]],
  [/^KNeighbors/, [{ n_neighbors: 15 }, { n_neighbors: 45 }]],
];

/** None where the script searches for its settings itself. */
export const otherSettings = ({ name, settings, search }: Learner): Change[] =>
  (search ? [] : (SIMPLER.find(([names]) => names.test(name))?.[1] ?? []))
    .filter((values) => Object.entries(values).some(([key, value]) => settings[key] !== value))
    .map((values) => ({ kind: 'settings', values }));

const BANDS = 3;

/** Rounds a column down to a round step that leaves most people in about three bands. None for one that is as coarse. */
export function coarsening(column: Column): Change[] {
  if (column.kind !== 'numeric') return [];
  const [low, high] = quantiles(column.values, [0.05, 0.95]);
  const step = Number(((high - low) / BANDS).toPrecision(1));
  const isCoarse = new Set(column.values.subarray(0, 1000)).size <= 2 * BANDS;
  return step > 0 && !isCoarse ? [{ kind: 'coarsen', column: column.name, step }] : [];
}

export const coarsened = (column: Column, step: number): Column =>
  column.kind === 'numeric'
    ? { ...column, values: column.values.map((value) => Math.floor(value / step) * step) }
    : column;

const MOST_TREES = 100;
const MOST_LEAVES = 31;

/** Where no script names the estimator, the one that the model's shape suggests. */
export function learnerLike(model?: Model): Learner {
  const { predictor, scale } = model?.structure ?? {};
  if (predictor?.kind === 'linear') return { name: 'LogisticRegression', settings: {} };
  if (!predictor) return { name: 'LightGBM', settings: {} };
  const count = predictor.treeMargin.length;
  const leaves = Math.max(2, Math.round((predictor.treeStart[count] / count + 1) / 2));
  const trees = Math.min(count, MOST_TREES);
  if (count === 1)
    return {
      name: 'DecisionTreeClassifier',
      settings: leaves > 500 ? {} : { max_depth: Math.ceil(Math.log2(leaves)) },
    };
  if (scale !== 'log-odds') return { name: 'RandomForestClassifier', settings: { n_estimators: trees } };
  const settings = {
    n_estimators: trees,
    num_leaves: Math.min(leaves, MOST_LEAVES),
    learning_rate: Math.min(0.3, 10 / trees),
  };
  return { name: 'LightGBM', settings };
}
