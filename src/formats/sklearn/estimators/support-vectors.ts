import { coupledLink, winsLink } from '../../../core/model/instances/pairwise';
import {
  KERNEL_FUNCTIONS,
  linearFormOf,
  supportVectorModel,
  type SupportVectors,
} from '../../../core/model/instances/support-vectors';
import { encodeFinite } from '../../../core/model/features';
import { linearMargins } from '../../../core/model/linear';
import { identityLink, type Link } from '../../../core/model/link';
import type { Model } from '../../../core/model/model';
import { structuredModel } from '../../../core/model/structured';
import { fittedOn } from '../../../core/model/witness';
import { keptRowsWitness } from '../../../core/proof/statistics';
import { pairCount } from '../../../core/stats/indices';
import { withOwnMargins } from '../../booster/black-box';
import { corrupt } from '../../pickle/limits';
import type { PyObject } from '../../pickle/values';
import { matrixOf, withStatistics } from '../matrices';
import { savedSince, unsupportedOption } from '../objects';
import { plainFeatures } from './features';
import { outlineOf, type EstimatorReader, type Outline } from './reading';

const MOST_DEGREE = 100;
const MOST_CLASSES = 200;

/** Of two classes, libsvm's margin speaks for the first, and ours for the second. */
function vectorsOf(estimator: PyObject, { classes, task, inputs }: Outline): SupportVectors {
  if (classes && classes.length > MOST_CLASSES) throw unsupportedOption(estimator, 'number of classes');
  const rows = matrixOf(estimator, 'support_vectors_');
  const duals = matrixOf(estimator, '_dual_coef_');
  let end = 0;
  const sizes = classes ? estimator.numbers('_n_support', classes.length) : [rows.count];
  const groupEnds = Int32Array.from(
    sizes,
    (size) => (end += Number.isInteger(size) && size >= 0 ? size : NaN),
  );
  const intercepts = estimator.numbers('_intercept_', classes ? pairCount(classes.length) : 1);
  const fits = duals.width === rows.count && duals.count === Math.max(sizes.length - 1, 1);
  if (!fits || end !== rows.count || rows.width !== inputs.length)
    throw corrupt('the support vectors do not match their weights');
  const signed = (values: Float64Array) => (task === 'binary' ? values.map((value) => -value) : values);
  return { rows, groupEnds, weights: signed(duals.values), intercepts: signed(intercepts) };
}

function machineOf(estimator: PyObject, outline: Outline, vectors: SupportVectors, link: Link): Model {
  if (estimator.get('kernel') === 'linear') {
    const [features, predictor] = [plainFeatures(outline), linearFormOf(vectors)];
    const scale = outline.classes ? 'margin' : 'value';
    const model = structuredModel({ ...outline, structure: { features, predictor, link, scale } });
    // Margins between pairs of classes explain no one class.
    return outline.task === 'multiclass'
      ? withOwnMargins(model, link, (rows) =>
          linearMargins(predictor, encodeFinite(features, rows), rows.rowCount),
        )
      : model;
  }
  const name = KERNEL_FUNCTIONS.find((each) => each === estimator.get('kernel'));
  const [gamma, offset, degree] = ['_gamma', 'coef0', 'degree'].map((each) => estimator.number(each));
  if (!name || !(degree <= MOST_DEGREE)) throw unsupportedOption(estimator, 'kernel');
  return supportVectorModel(outline, vectors, { name, gamma, offset, degree }, link);
}

export const readSupportVectors: EstimatorReader = (estimator, { prefer }) => {
  const bare = outlineOf(estimator);
  const vectors = vectorsOf(estimator, bare);
  const { count, values } = vectors.rows;
  const kept = keptRowsWitness(values, estimator.numbers('support_', count));
  const outline: Outline = {
    ...bare,
    description: `${bare.description}, ${count.toLocaleString('en-US')} support vectors`,
    inputs: withStatistics(bare.inputs, vectors.rows),
    witnesses: [fittedOn(estimator.numbers('shape_fit_')[0], kept)],
  };
  const machine = (link: Link, parts?: Partial<Outline>) =>
    machineOf(estimator, { ...outline, ...parts }, vectors, link);
  const { task, classes } = outline;
  if (!classes) return { model: machine(identityLink), response: 'value' };
  if (prefer === 'probability' && estimator.get('probability') === true) {
    const [slopes, shifts] = ['_probA', '_probB'].map((name) =>
      estimator.numbers(name, vectors.intercepts.length),
    );
    const link = coupledLink(
      classes.length,
      task === 'binary' ? slopes.map((slope) => -slope) : slopes,
      shifts,
    );
    return { model: machine(link, { decidesApart: true }), response: 'probability' };
  }
  if (task === 'binary') return { model: machine(identityLink, { threshold: 0 }), response: 'decision' };
  // Before scikit-learn 0.21, what a row's margins added to its wins hung on the other rows in the batch.
  if (
    prefer === 'decision' &&
    (estimator.get('decision_function_shape') === 'ovo' || !savedSince(estimator, '0.21'))
  )
    throw unsupportedOption(estimator, 'decision function');
  const breaksTies = estimator.get('break_ties') === true;
  const model =
    prefer === 'choice'
      ? machine(winsLink(classes.length, breaksTies))
      : machine(winsLink(classes.length, true), { decidesApart: !breaksTies });
  return { model, response: 'decision' };
};
