import {
  exponentialLink,
  identityLink,
  logisticLink,
  softmaxLink,
  type Link,
} from '../../../core/model/link';
import { ACTIVATIONS, networkModel, type Network } from '../../../core/model/network';
import { corrupt } from '../../pickle/limits';
import { asArray, asText } from '../../pickle/values';
import { unsupportedOption } from '../objects';
import { outlineOf, severalTargets, type EstimatorReader } from './reading';

const OUTPUT_LINKS = new Map<string, Link>([
  ['identity', identityLink],
  ['exp', exponentialLink],
  ['logistic', logisticLink],
  ['softmax', softmaxLink],
]);

const isActivation = (name: string): name is Network['activation'] => Object.hasOwn(ACTIVATIONS, name);

export const readPerceptronNetwork: EstimatorReader = (estimator) => {
  const outline = outlineOf(estimator);
  const intercepts = estimator.list('intercepts_');
  let width = outline.inputs.length;
  const layers = estimator.list('coefs_').map((coefficients, layer) => {
    const [weights, biases] = [asArray(coefficients).numbers(), asArray(intercepts[layer]).numbers()];
    if (weights.length !== width * biases.length)
      throw corrupt('the layers of a network do not fit together');
    width = biases.length;
    return { weights, biases };
  });
  if (layers.length === 0 || width !== outline.outputCount) throw severalTargets(estimator);
  const activation = asText(estimator.get('activation'));
  const link = OUTPUT_LINKS.get(asText(estimator.get('out_activation_')));
  if (!link || !isActivation(activation)) throw unsupportedOption(estimator, 'activation');
  return {
    model: networkModel(outline, { layers, activation, link }),
    response: outline.classes ? 'probability' : 'value',
  };
};
