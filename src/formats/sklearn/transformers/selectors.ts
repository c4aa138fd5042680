// Selectors keep scores, not their choice, so each one's rule is applied again here.
import { interpolatedQuantile, median } from '../../../core/stats/quantiles';
import { sumOf } from '../../../core/stats/sums';
import { asObject, type PyObject } from '../../pickle/values';
import { treeImportances } from '../estimators/tree';
import { keepLanes, type Frame, type TransformerReader } from '../frame';
import { unsupportedOption } from '../objects';

const scoresOf = (selector: PyObject, { lanes }: Frame) =>
  selector.numbers('scores_', lanes.length).map((score) => (Number.isNaN(score) ? -Number.MAX_VALUE : score));

/** Column numbers by rising score; ties stay in order. */
const ranking = (scores: Float64Array) => [...scores.keys()].sort((a, b) => scores[a] - scores[b] || 0);

function keepColumns(frame: Frame, columns: readonly number[]): Frame {
  const kept = new Set(columns);
  return keepLanes(frame, (column) => kept.has(column));
}

function keepWhere(selector: PyObject, attribute: string, frame: Frame, test: (value: number) => boolean) {
  const values = selector.numbers(attribute, frame.lanes.length);
  return keepLanes(frame, (column) => test(values[column]));
}

export const readSupportMask: TransformerReader = (selector, frame) =>
  keepWhere(selector, 'support_', frame, Boolean);

export const readVarianceThreshold: TransformerReader = (selector, frame) =>
  keepWhere(selector, 'variances_', frame, (variance) => variance > selector.number('threshold'));

export const readSelectFpr: TransformerReader = (selector, frame) =>
  keepWhere(selector, 'pvalues_', frame, (p) => p < selector.number('alpha'));

export const readSelectFwe: TransformerReader = (selector, frame) =>
  keepWhere(selector, 'pvalues_', frame, (p) => p < selector.number('alpha') / frame.lanes.length);

export const readSelectFdr: TransformerReader = (selector, frame) => {
  const step = selector.number('alpha') / frame.lanes.length;
  const cutoff = selector
    .numbers('pvalues_')
    .sort()
    .findLast((p, rank) => p <= step * (rank + 1));
  return keepWhere(selector, 'pvalues_', frame, (p) => p <= (cutoff ?? -1));
};

export const readSelectKBest: TransformerReader = (selector, frame) => {
  if (selector.get('k') === 'all') return frame;
  return keepColumns(frame, ranking(scoresOf(selector, frame)).reverse().slice(0, selector.number('k')));
};

export const readSelectPercentile: TransformerReader = (selector, frame) => {
  const percentile = selector.number('percentile');
  if (percentile === 100) return frame;
  const scores = scoresOf(selector, frame);
  const cutoff = interpolatedQuantile(scores.toSorted(), (100 - percentile) / 100);
  const columns = [...scores.keys()];
  const above = columns.filter((column) => scores[column] > cutoff);
  const room = Math.trunc((scores.length * percentile) / 100) - above.length;
  return keepColumns(frame, [
    ...above,
    ...columns.filter((column) => scores[column] === cutoff).slice(0, room),
  ]);
};

function importancesOf(selector: PyObject, estimator: PyObject, width: number): Float64Array {
  if (selector.get('importance_getter') !== 'auto' || selector.get('norm_order') !== 1) {
    throw unsupportedOption(selector, 'measure of importance');
  }
  const importances = new Float64Array(width);
  if (estimator.get('coef_')) {
    estimator.numbers('coef_').forEach((weight, at) => (importances[at % width] += Math.abs(weight)));
    return importances;
  }
  if (!/^sklearn\.(DecisionTree|ExtraTree|RandomForest)/.test(estimator.type.kind)) {
    throw unsupportedOption(selector, `estimator (${estimator.type.name})`);
  }
  for (const tree of estimator.get('tree_') ? [estimator] : estimator.list('estimators_').map(asObject)) {
    const gains = treeImportances(tree, width);
    const total = sumOf(gains);
    if (total > 0) gains.forEach((gain, column) => (importances[column] += gain / total));
  }
  const total = sumOf(importances);
  return importances.map((importance) => importance / total);
}

function isLasso(estimator: PyObject): boolean {
  const { name } = estimator.type;
  if (estimator.get('penalty') === 'l1' || name.includes('Lasso')) return true;
  const ratio = name.endsWith('CV') ? 'l1_ratio_' : 'l1_ratio';
  const value = estimator.get(ratio);
  return (
    /^(ElasticNet|LogisticRegression)/.test(name) && !!value && estimator.numbers(ratio).every((r) => r === 1)
  );
}

function importanceCutoff(selector: PyObject, estimator: PyObject, importances: Float64Array): number {
  const threshold = selector.get('threshold') ?? (isLasso(estimator) ? 1e-5 : 'mean');
  if (typeof threshold !== 'string') return typeof threshold === 'number' ? threshold : NaN;
  const reference = threshold.includes('median')
    ? median(importances)
    : sumOf(importances) / importances.length;
  return threshold.includes('*') ? parseFloat(threshold) * reference : reference;
}

export const readSelectFromModel: TransformerReader = (selector, frame) => {
  const estimator = selector.object(selector.get('estimator_') ? 'estimator_' : 'estimator');
  const importances = importancesOf(selector, estimator, frame.lanes.length);
  const cutoff = importanceCutoff(selector, estimator, importances);
  const most = selector.get('max_features_') ?? selector.get('max_features');
  const best = ranking(importances.map((importance) => -importance)).slice(
    0,
    typeof most === 'number' ? most : undefined,
  );
  return keepColumns(
    frame,
    best.filter((column) => !(importances[column] < cutoff)),
  );
};
