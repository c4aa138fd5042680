// FixedThresholdClassifier and TunedThresholdClassifierCV: the same scores, cut elsewhere.
import type { Model } from '../../../core/model/model';
import { asDict, PyName, type PyObject, type PyValue } from '../../pickle/values';
import { asLabel, unsupportedOption } from '../objects';
import type { Context, EstimatorReader, Reading } from './reading';

/** More than the rounding in `1 - cut`, and less than any real difference between scores. */
const TIE_MARGIN = 1e-12;

const METRICS_WITH_POS_LABEL =
  /^(f1|fbeta|precision|recall|jaccard|average_precision)_score$|^brier_score_loss$/;

function probabilityAt(owner: PyObject, { structure }: Model, margin: number): number {
  if (!structure) throw unsupportedOption(owner, 'response_method');
  const score = new Float64Array(1);
  structure.link(Float64Array.of(margin), score);
  return score[0];
}

/** `cut` is on the positive class's own score, and undefined for the default. */
function withCut(
  owner: PyObject,
  context: Context,
  cut: number | undefined,
  positive: PyValue | undefined,
): Reading {
  const method = owner.get('response_method');
  const inner = owner.get('estimator_') ?? owner.require('estimator');
  const probable = context.read(inner, { prefer: 'probability' });
  // Margins become probabilities by a link only where the two never disagree.
  const needsMargins =
    method === 'decision_function' && (probable.model.decidesApart || !probable.model.structure);
  const { model, response } = needsMargins ? context.read(inner, { prefer: 'decision' }) : probable;
  const isFirstPositive =
    positive !== undefined && positive !== null && isLabel(model.classes?.[0], positive);
  const cutsMargin = response === 'decision' || method === 'decision_function';
  let threshold = cut ?? (cutsMargin ? 0 : 0.5);
  if (isFirstPositive) threshold = (cutsMargin ? 0 : 1) - threshold + TIE_MARGIN;
  if (cutsMargin && response === 'probability') threshold = probabilityAt(owner, model, threshold);
  return { model: { ...model, threshold, decidesApart: undefined }, response };
}

/** Python holds False equal to 0. */
const isLabel = (label: string | undefined, value: PyValue) =>
  label === asLabel(value) || (label === 'False' && value === 0) || (label === '0' && value === false);

export const readFixedThreshold: EstimatorReader = (owner, context) =>
  withCut(
    owner,
    context,
    owner.get('threshold') === 'auto' ? undefined : owner.number('threshold'),
    owner.get('pos_label'),
  );

export const readTunedThreshold: EstimatorReader = (owner, context) => {
  const scorer = owner.object('_curve_scorer');
  const metric = scorer.get('_score_func');
  const given = asDict(scorer.require('_kwargs')).get('pos_label');
  const isBuiltIn = metric instanceof PyName && metric.kind.startsWith('sklearn.');
  const byDefault = isBuiltIn && METRICS_WITH_POS_LABEL.test(metric.name) ? 1 : undefined;
  return withCut(owner, context, owner.number('best_threshold_'), given === undefined ? byDefault : given);
};
