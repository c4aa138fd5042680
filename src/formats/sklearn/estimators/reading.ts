import { InputError } from '../../../core/errors';
import { eachMargin, identityLink, logisticLink, softmaxLink, type Link } from '../../../core/model/link';
import type { Model, Structure } from '../../../core/model/model';
import { withFinalLink } from '../../../core/model/rescore';
import { structuredModel } from '../../../core/model/structured';
import { below } from '../../../core/model/thresholds';
import { sumOf } from '../../../core/stats/sums';
import { NdArray } from '../../pickle/ndarray';
import { asObject, type PyObject, type PyValue } from '../../pickle/values';
import type { Handed } from '../../xgboost/inputs';
import { fittedColumns } from '../frame';
import { asLabel } from '../objects';

/** Which method's values a model's scores are: `predict_proba`, `decision_function` or a regressor's `predict`. */
export type Response = 'probability' | 'decision' | 'value';

export interface Reading {
  readonly model: Model;
  readonly response: Response;
}

export interface Context extends Handed {
  /** For a classifier that has both methods. `choice` asks for scores that its `predict` follows. */
  readonly prefer: 'probability' | 'decision' | 'choice';
  /** Reads an estimator that this one wraps. */
  read(estimator: PyValue, changes?: Partial<Pick<Context, 'sparse' | 'prefer'>>): Reading;
}

export type EstimatorReader = (estimator: PyObject, context: Context) => Reading;

/** `score > value` exactly when `score >= above(value)`. */
export const above = (value: number): number => -below(-value);

/** `predict` takes the likelier class, and on a tie the first. */
export const TIE_TO_FIRST_CLASS = above(0.5);

export const severalTargets = (estimator: PyObject) =>
  new InputError(
    `The ${estimator.type.name} predicts several targets at once. Audit one model for each target.`,
  );

export type Outline = Omit<Model, 'predict' | 'structure'>;

/** What every fitted estimator says about itself. Only classifiers have classes. */
export function outlineOf(estimator: PyObject, detail?: string): Outline {
  const description = `scikit-learn ${estimator.type.name}${detail ? `, ${detail}` : ''}`;
  const inputs = fittedColumns(estimator).map((name) => ({ name, type: 'number' as const }));
  const binarizer = estimator.get('_label_binarizer') && asObject(estimator.get('_label_binarizer'));
  const labelled = binarizer || estimator;
  if (!labelled.get('classes_')) return { description, inputs, task: 'regression', outputCount: 1 };
  if (labelled.get('y_type_') === 'multilabel-indicator' || labelled.list('classes_')[0] instanceof NdArray) {
    throw severalTargets(estimator);
  }
  const classes = labelled.list('classes_').map(asLabel);
  if (classes.length < 2) throw new InputError(`The ${estimator.type.name} was trained on a single class.`);
  return classes.length === 2
    ? { description, inputs, classes, task: 'binary', outputCount: 1, threshold: TIE_TO_FIRST_CLASS }
    : { description, inputs, classes, task: 'multiclass', outputCount: classes.length };
}

export type Output = Pick<Structure, 'link' | 'scale'>;

export const PLAIN_VALUE: Output = { link: identityLink, scale: 'value' };

export const logOddsOutput = ({ task }: Outline): Output => ({
  link: task === 'binary' ? logisticLink : softmaxLink,
  scale: 'log-odds',
});

/** Scales each row's scores to sum to 1; a row of zeros becomes uniform. */
export const normalised =
  (link: Link): Link =>
  (margins, scores) => {
    link(margins, scores);
    if (scores.length === 1) return;
    const total = sumOf(scores);
    for (let i = 0; i < scores.length; i++) scores[i] = total === 0 ? 1 / scores.length : scores[i] / total;
  };

/** For margins that are half the log-odds. */
export const HALF_LOG_ODDS: Output = {
  link: eachMargin((margin) => 1 / (1 + Math.exp(-2 * margin))),
  scale: 'margin',
};

export const readingOf = (outline: Outline, structure: Structure): Reading => ({
  model: structuredModel({ ...outline, structure }),
  response: outline.task === 'regression' ? 'value' : 'probability',
});

/** The same classifier, scoring with its `decision_function`: its margins. */
export function asDecision({ model }: Reading): Reading {
  const structure = { ...model.structure!, link: identityLink };
  const threshold = model.task === 'binary' ? above(0) : undefined;
  return { model: structuredModel({ ...model, threshold, structure }), response: 'decision' };
}

/** The same classifier, scoring 1 for the class that its scores choose and otherwise 0. */
export function asChoices(model: Model): Model {
  const { task, threshold = 0.5 } = model;
  const chosen = withFinalLink(model, (scores, choices) => {
    if (task === 'binary') choices[0] = Number(scores[0] >= threshold);
    else choices.fill(0)[scores.indexOf(Math.max(...scores))] = 1;
  });
  return { ...chosen, threshold: task === 'binary' ? TIE_TO_FIRST_CLASS : undefined };
}

/** For classifiers whose margins are their `decision_function`. */
export const withDecisionFunction =
  (read: EstimatorReader): EstimatorReader =>
  (estimator, context) => {
    const reading = read(estimator, context);
    return context.prefer === 'decision' && reading.response === 'probability'
      ? asDecision(reading)
      : reading;
  };
