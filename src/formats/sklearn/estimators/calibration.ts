import { logit, sigmoid, softmaxLink, type Link } from '../../../core/model/link';
import type { Model } from '../../../core/model/model';
import { withFinalLink } from '../../../core/model/rescore';
import { seeing, type TrainingRows } from '../../../core/model/witness';
import { foldRows } from '../../../core/prepare/folds';
import { clamp } from '../../../core/stats/clamp';
import { asObject, type PyObject, type PyValue } from '../../pickle/values';
import { interpolate } from '../interpolate';
import { asLabel, savedSince, unsupportedOption, upToDate } from '../objects';
import { bringUpToDate } from '../earlier-releases';
import { averageOf } from './averaging';
import { normalised, type Context, type EstimatorReader, type Response } from './reading';

/** How scores become a calibrator's input, which scikit-learn 1.10 changed. */
interface Scores {
  readonly response: Response;
  /** Probabilities become logits, and are preferred to a decision function. */
  readonly usesLogits: boolean;
}

const clipped = (probability: number) => clamp(probability, Number.EPSILON, 1 - Number.EPSILON);

function curveOf(calibrator: PyObject, { response, usesLogits }: Scores): (score: number) => number {
  if (calibrator.type.name === 'IsotonicRegression') {
    const xs = calibrator.numbers('X_thresholds_');
    const ys = calibrator.numbers('y_thresholds_', xs.length);
    return (score) => interpolate(score, xs, ys);
  }
  const [slope, shift] = [calibrator.number('a_'), calibrator.number('b_')];
  const toLogit = usesLogits && response === 'probability';
  return (score) => sigmoid(-(slope * (toLogit ? logit(clipped(score)) : score) + shift));
}

function temperatureLink(calibrator: PyObject, { response, usesLogits }: Scores): Link {
  const beta = calibrator.number('beta_');
  const isDecision = response === 'decision';
  const logOf = (probability: number) => Math.log(usesLogits ? clipped(probability) : probability + 1e-12);
  // A lone margin m stands for the pair (-m, m), and a lone probability p for (1 - p, p).
  const gap = (score: number) => (isDecision ? 2 * score : logOf(score) - logOf(1 - score));
  return (scores, calibrated) => {
    if (scores.length === 1) calibrated[0] = sigmoid(beta * gap(scores[0]));
    else
      softmaxLink(
        scores.map((score) => beta * (isDecision ? score : logOf(score))),
        calibrated,
      );
  };
}

function calibratedMember(owner: PyObject, member: PyObject, context: Context): Model {
  const usesLogits = savedSince(owner, '1.10');
  const { model, response } = context.read(member.require('estimator'), {
    prefer: usesLogits ? 'probability' : 'decision',
  });
  if (model.classes?.length !== member.list(member.get('classes') ? 'classes' : 'classes_').length) {
    throw unsupportedOption(owner, 'fold that lacks a class');
  }
  const scores = { response, usesLogits };
  const calibrators = member.list('calibrators').map((each) => upToDate(asObject(each)));
  if (member.get('method') === 'temperature') {
    return withFinalLink(model, temperatureLink(asObject(calibrators[0]), scores));
  }
  if (calibrators.length !== model.outputCount) throw unsupportedOption(owner, 'set of calibrators');
  const curves = calibrators.map((calibrator) => curveOf(calibrator, scores));
  return withFinalLink(
    model,
    normalised((raw, calibrated) =>
      curves.forEach((curve, output) => (calibrated[output] = curve(raw[output]))),
    ),
  );
}

/** The rows that the first of several members learnt from: those outside the first fold. */
function firstMembersRows(folds: PyValue | undefined = 5) {
  return (training: TrainingRows): TrainingRows => {
    const { rows, target, isOrdered, mayBeFewer, mayBeMore } = training;
    if (typeof folds !== 'number' || !target || !isOrdered || mayBeFewer || mayBeMore)
      return { ...training, mayBeFewer: true };
    const classOf = (row: number) => target[row];
    return {
      ...training,
      rows: foldRows({ rows, classOf, groupOf: classOf }, { name: 'StratifiedKFold', folds, index: 0 })!
        .train,
    };
  };
}

export const readCalibratedClassifier: EstimatorReader = (owner, context) => {
  const members = owner.list('calibrated_classifiers_').map(asObject);
  // They record no release of their own.
  if (!savedSince(owner, '1.2')) members.forEach(bringUpToDate);
  const model = averageOf(members.map((member) => calibratedMember(owner, member, context)));
  const classes = owner.list('classes_').map(asLabel);
  const witnesses =
    members.length > 1
      ? seeing(model.witnesses, firstMembersRows(owner.get('cv')))?.map((each) => ({
          ...each,
          rowCount: undefined,
        }))
      : model.witnesses;
  return {
    model: { ...model, classes, witnesses, description: `${model.description}, calibrated` },
    response: 'probability',
  };
};
