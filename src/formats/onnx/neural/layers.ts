import type { Network } from '../../../core/model/network';
import { decodeOnnx, type OnnxFile } from '../graph';
import { Builder } from './builder';
import { encode, floatValue } from './program';

const OPERATORS = { identity: 'Identity', relu: 'Relu', logistic: 'Sigmoid', tanh: 'Tanh' };

/** A perceptron as a graph from its features to its logits. */
export function fileOfLayers({ layers, activation }: Network): OnnxFile {
  const build = new Builder('layers');
  const logits = layers.reduce((below, { weights, biases }, layer) => {
    const units = biases.length;
    const active = layer === 0 ? below : build.op(OPERATORS[activation], [below]);
    return build.op('Gemm', [
      active,
      build.floats(weights, [weights.length / units, units]),
      build.floats(biases, [units]),
    ]);
  }, 'features');
  const { operations, constants } = build;
  const opsets = [{ domain: '', version: 18n }];
  return decodeOnnx(
    encode({ operations, constants, inputs: [floatValue('features')], opsets }, [floatValue(logits)]),
  );
}
