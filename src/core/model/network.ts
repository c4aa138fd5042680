import { InputError } from '../errors';
import { blackBoxModel } from './black-box';
import { encodeFinite } from './features';
import { identityLink, sigmoid, type Link } from './link';
import type { Model } from './model';
import { relinkRows } from './rescore';

export const ACTIVATIONS = {
  identity: (sum: number) => sum,
  relu: (sum: number) => Math.max(sum, 0),
  logistic: sigmoid,
  tanh: Math.tanh,
};

interface DenseLayer {
  /** One per unit. */
  readonly biases: Float64Array;
  /** `weights[input * units + unit]` */
  readonly weights: Float64Array;
}

/** A multi-layer perceptron. `activation` follows every layer but the last, whose sums go to `link`. */
export interface Network {
  readonly layers: readonly DenseLayer[];
  readonly activation: keyof typeof ACTIVATIONS;
  readonly link: Link;
}

const MULTIPLICATIONS_PER_BLOCK = 1e7;

function applyLayer({ biases, weights }: DenseLayer, inputs: Float64Array, sums: Float64Array): void {
  const units = biases.length;
  sums.set(biases);
  for (let input = 0; input < inputs.length; input++) {
    const value = inputs[input];
    // One-hot inputs and ReLU outputs are mostly zero.
    if (value === 0) continue;
    for (let unit = 0, at = input * units; unit < units; unit++) sums[unit] += value * weights[at++];
  }
}

export function networkModel(parts: Omit<Model, 'predict'>, body: Network): Model {
  const { layers, activation, link } = body;
  const features = parts.inputs.map((_, input) => ({ input }));
  const activate = ACTIVATIONS[activation];
  const weightCount = layers.reduce((sum, layer) => sum + layer.weights.length, 1);
  const model = blackBoxModel(parts, Math.ceil(MULTIPLICATIONS_PER_BLOCK / weightCount), (block) => {
    const columns = encodeFinite(features, block);
    const values = [columns, ...layers.map((layer) => layer.biases)].map(
      ({ length }) => new Float64Array(length),
    );
    const margins = new Float64Array(block.rowCount * parts.outputCount);
    for (let row = 0; row < block.rowCount; row++) {
      for (let input = 0; input < columns.length; input++) values[0][input] = columns[input][row];
      for (let layer = 0; layer < layers.length; layer++) {
        const sums = values[layer + 1];
        applyLayer(layers[layer], values[layer], sums);
        if (layer === layers.length - 1) margins.set(sums, row * parts.outputCount);
        else for (let unit = 0; unit < sums.length; unit++) sums[unit] = activate(sums[unit]);
      }
    }
    if (margins.includes(NaN)) {
      throw new InputError('The data has missing values, and this neural network has no imputer for them.');
    }
    return relinkRows(margins, parts.outputCount, link);
  });
  const scale = parts.task !== 'regression' ? 'log-odds' : link === identityLink ? 'value' : 'log-value';
  return { ...model, network: { features, body, scale } };
}
