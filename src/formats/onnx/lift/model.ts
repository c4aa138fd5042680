import { identityLink, logisticLink, type Link } from '../../../core/model/link';
import type { Model } from '../../../core/model/model';
import {
  assembleModel,
  HINGE,
  LOG_VALUE,
  LOGISTIC,
  SOFTMAX,
  VALUE,
  type Objective,
} from '../../booster/objective';
import type { Reading } from '../reading';
import { secondClassMargin } from './heads';
import { absorbEncoders } from './linear';
import type { Head } from './values';

const normalizedLogisticLink: Link = (margins, scores) => {
  logisticLink(margins, scores);
  const total = scores.reduce((sum, score) => sum + score, 0);
  for (let i = 0; i < scores.length; i++) scores[i] /= total;
};

function objectiveOf({ transform }: Head, { kind, task }: Reading): Objective | undefined {
  if (task === 'regression')
    return transform === 'NONE' ? VALUE : transform === 'EXP' ? LOG_VALUE : undefined;
  if (kind === 'decisions') return task === 'binary' && transform === 'NONE' ? HINGE : undefined;
  if (kind === 'probabilities' && transform === 'NONE')
    return { task, link: identityLink, scale: 'probability' };
  if (task === 'binary') return LOGISTIC;
  return transform === 'NORMALIZED_LOGISTIC' ? { ...SOFTMAX, link: normalizedLogisticLink } : SOFTMAX;
}

/** What the graph seems to compute. onnxruntime has quirks, so `verifiedOn` holds it to the `reference`. */
export function liftModel(head: Head, reading: Reading, reference: Model): Model | undefined {
  const objective = objectiveOf(head, reading);
  const softmax = head.transform === 'SOFTMAX' || reading.kind === 'logits';
  const predictor = reading.task === 'binary' ? secondClassMargin(head, softmax) : head.predictor;
  if (!objective || predictor.base.length !== reference.outputCount || !predictor.base.every(Number.isFinite))
    return undefined;
  const { inputs, classes } = reference;
  const { features } = head;
  const parts =
    predictor.kind === 'linear' ? absorbEncoders({ features, predictor }, inputs) : { features, predictor };
  const lifted = assembleModel(reference.description, objective, { inputs, classes, ...parts });
  return { ...lifted, reference, dispose: () => reference.dispose?.() };
}
