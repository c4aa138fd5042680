// Steps whose outputs depend on several columns. A model behind one is explained as a black box.
import { polynomialTerms } from '../../../core/prepare/polynomial';
import type { PyObject } from '../../pickle/values';
import {
  checkWidth,
  expecting,
  LANE_COST,
  type Frame,
  type Lane,
  type Mix,
  type TransformerReader,
} from '../frame';

const numericLanes = (frame: Frame) => frame.lanes.map((lane) => expecting(lane, { type: 'number' }));

/** A lane that folds its parts into `start`, row by row, and then applies `finish`. */
function folded(
  parts: Mix['parts'],
  start: number,
  fold: (total: number, value: number, part: number) => number,
  finish = (total: number) => total,
): Lane {
  const combine: Mix['combine'] = (columns, rowCount) => {
    const totals = new Float64Array(rowCount).fill(start);
    columns.forEach((values, part) => {
      for (let row = 0; row < rowCount; row++) totals[row] = fold(totals[row], values[row], part);
    });
    return totals.map(finish);
  };
  return { source: { parts, combine }, expects: { type: 'number' } };
}

/** PCA and TruncatedSVD. */
export const readProjection: TransformerReader = (projection, frame) => {
  const parts = numericLanes(frame);
  const count = checkWidth(projection.array('components_').shape[0]);
  const components = projection.numbers('components_', count * parts.length);
  const means = projection.get('mean_')
    ? projection.numbers('mean_', parts.length)
    : new Float64Array(parts.length);
  const variances = projection.get('whiten') ? projection.numbers('explained_variance_', count) : undefined;
  const lanes = Array.from({ length: count }, (_, component) => {
    const weights = components.subarray(component * parts.length);
    const scale = variances ? Math.max(Math.sqrt(variances[component]), Number.EPSILON) : 1;
    return folded(
      parts,
      0,
      (sum, value, part) => sum + (value - means[part]) * weights[part],
      (sum) => sum / scale,
    );
  });
  return { ...frame, lanes, sparse: false };
};

export const readNormalizer: TransformerReader = (normalizer, frame) => {
  const parts = numericLanes(frame);
  const norm = normalizer.get('norm');
  const length =
    norm === 'l2'
      ? folded(parts, 0, (sum, value) => sum + value * value, Math.sqrt)
      : folded(parts, 0, (total, value) =>
          norm === 'l1' ? total + Math.abs(value) : Math.max(total, Math.abs(value)),
        );
  const divide = (total: number, value: number, part: number) =>
    part === 0 ? value : value < 10 * Number.EPSILON ? total : total / value;
  return {
    ...frame,
    lanes: parts.map((lane) => ({ ...folded([lane, length], 0, divide), name: lane.name })),
  };
};

function termsOf(transformer: PyObject, width: number): number[][] {
  const terms: number[][] = transformer.get('include_bias') ? [[]] : [];
  const [minDegree, maxDegree] = [transformer.number('_min_degree'), transformer.number('_max_degree')];
  for (const term of polynomialTerms(width, maxDegree, transformer.get('interaction_only') === true)) {
    transformer.allowance.spend((term.length + LANE_COST) * LANE_COST);
    if (term.length >= minDegree) checkWidth(terms.push(term));
  }
  return terms;
}

export const readPolynomialFeatures: TransformerReader = (transformer, frame) => {
  const parts = numericLanes(frame);
  const lanes = termsOf(transformer, parts.length).map((term) =>
    folded(
      term.map((column) => parts[column]),
      1,
      (product, value) => product * value,
    ),
  );
  return { ...frame, lanes };
};
