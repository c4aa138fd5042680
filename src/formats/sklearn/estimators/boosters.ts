// Pickled boosters hold their library's own model format, with a few facts beside it that it lacks.
import { InputError } from '../../../core/errors';
import { sigmoid } from '../../../core/model/link';
import type { Model } from '../../../core/model/model';
import { readCatboost } from '../../catboost/read';
import { readLightgbm } from '../../lightgbm/read';
import { asBytes, asText, type PyObject } from '../../pickle/values';
import { readXgboost } from '../../xgboost/read';
import { asLabel, unsupportedOption } from '../objects';
import { above, asDecision, TIE_TO_FIRST_CLASS, type EstimatorReader, type Reading } from './reading';
import { setting } from '../../../core/settings';

const bare = (model: Model): Reading => ({
  model,
  response: model.task === 'regression' ? 'value' : 'probability',
});

/** A regressor stays one even with a logistic objective. `classes` names the attribute with the labels. */
function wrapped(wrapper: PyObject, model: Model, classes: string, threshold = TIE_TO_FIRST_CLASS): Reading {
  if (/(Regressor|Ranker)$/.test(wrapper.type.name) && model.outputCount === 1)
    return bare({ ...model, task: 'regression' });
  if (model.task === 'regression') {
    throw new InputError(
      `The ${wrapper.type.name}'s objective gives no class probabilities. Save its predictions as a column and pass ${setting('score')}.`,
    );
  }
  const numbered = Array.from({ length: Math.max(model.outputCount, 2) }, (_, label) => label);
  const labels = wrapper.get(classes) ? wrapper.list(classes) : numbered;
  if (labels.length !== numbered.length)
    throw new InputError(`The ${wrapper.type.name}'s classes do not match its trees.`);
  return bare({
    ...model,
    classes: labels.map(asLabel),
    threshold: model.task === 'binary' ? threshold : undefined,
  });
}

function xgboostBytes(booster: PyObject): Uint8Array {
  const bytes = asBytes(booster.require('handle'));
  booster.allowance.spend(bytes.length);
  return bytes;
}

/** Unlike the wrapper, `Booster.predict` goes on past the best round. */
export const readXgboostBooster: EstimatorReader = (booster, { sparse, isRounded }) =>
  bare(readXgboost(xgboostBytes(booster), { sparse, isRounded, allRounds: true }));

export const readXgboostWrapper: EstimatorReader = (wrapper, { sparse, isRounded }) => {
  const missing = wrapper.get('missing') === undefined ? NaN : wrapper.number('missing');
  const model = readXgboost(xgboostBytes(wrapper.object('_Booster')), { missing, sparse, isRounded });
  // With this objective the wrapper compares the margin itself with 0.5.
  const threshold = wrapper.get('objective') === 'binary:logitraw' ? above(sigmoid(0.5)) : undefined;
  return wrapped(wrapper, model, 'classes_', threshold);
};

/** The model itself has the classes and the threshold. */
export const readCatboostWrapper: EstimatorReader = (wrapper) => {
  const bytes = asBytes(wrapper.require('__model'));
  wrapper.allowance.spend(bytes.length);
  const model = readCatboost(bytes);
  return bare(model.task === 'binary' ? { ...model, threshold: above(model.threshold ?? 0.5) } : model);
};

function lightgbmText(booster: PyObject): string {
  const text = asText(booster.get('_handle') ?? booster.require('handle'));
  booster.allowance.spend(text.length);
  return text;
}

/** The pickle may keep trees past the best iteration, which `predict` leaves out. */
const lightgbmModel = (booster: PyObject) =>
  readLightgbm(lightgbmText(booster), { iterations: booster.number('best_iteration') });

export const readLightgbmBooster: EstimatorReader = (booster) => bare(lightgbmModel(booster));

export const readLightgbmWrapper: EstimatorReader = (wrapper, { prefer }) => {
  const booster = wrapper.object('_Booster');
  const reading = wrapped(wrapper, lightgbmModel(booster), '_classes');
  // The pickle has no version. This attribute came with LightGBM 4.7, as `decision_function` did.
  const hasDecisionFunction = wrapper.get('_fitted_with_feature_names') !== undefined;
  if (prefer !== 'decision' || !hasDecisionFunction || reading.response === 'value') return reading;
  // Our margins have these folded in, and LightGBM's raw scores do not.
  const isRescaled = /^average_output|^objective=.*sigmoid:(?!1$)/m.test(lightgbmText(booster));
  if (isRescaled || !reading.model.structure) throw unsupportedOption(wrapper, 'decision function');
  return asDecision(reading);
};
