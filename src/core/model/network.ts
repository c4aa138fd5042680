import { InputError } from '../errors';
import { blackBoxModel } from './black-box';
import { KERNEL } from './dense/kernel.generated';
import { encodeFinite } from './features';
import { kernelLender, kernelModel, type Address } from './kernel';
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

/** See dense/assembly/index.ts. */
interface Exports {
  applyLayer(...numbers: (number | boolean)[]): Address;
}

const kernels = kernelLender<Exports>(KERNEL);

const MULTIPLICATIONS_PER_BLOCK = 1e7;
const MOST_BLOCK_ROWS = 4096;
const UNIT_STEP = 8;

function packLayers(layers: readonly DenseLayer[]) {
  let length = 0;
  const shapes = layers.map(({ biases: { length: units }, weights }) => {
    const [inputCount, width] = [weights.length / units, UNIT_STEP * Math.ceil(units / UNIT_STEP)];
    const start = length;
    length += (inputCount + 1) * width;
    return { start, inputCount, units, width };
  });
  const lines = new Float64Array(length);
  shapes.forEach(({ start, inputCount, units, width }, at) => {
    const { biases, weights } = layers[at];
    lines.set(biases, start);
    for (let input = 0; input < inputCount; input++)
      lines.set(weights.subarray(input * units, (input + 1) * units), start + (input + 1) * width);
  });
  return { shapes, model: kernelModel(lines) };
}

export function networkModel(parts: Omit<Model, 'predict'>, body: Network): Model {
  const { layers, activation, link } = body;
  const { outputCount } = parts;
  const features = parts.inputs.map((_, input) => ({ input }));
  const packed = packLayers(layers);
  const weightCount = layers.reduce((sum, layer) => sum + layer.weights.length, 1);
  const blockRows = Math.min(Math.ceil(MULTIPLICATIONS_PER_BLOCK / weightCount), MOST_BLOCK_ROWS);
  const model = blackBoxModel({ ...parts, rowCycles: weightCount / 2 }, blockRows, (block) => {
    const { rowCount } = block;
    const columns = encodeFinite(features, block);
    const kernel = kernels.borrow(packed.model);
    let { address, stride: inputStep } = kernel.putColumns(columns, rowCount);
    let rowStep = 1;
    packed.shapes.forEach(({ start, inputCount, width }, at) => {
      const own = at === layers.length - 1 ? 'identity' : activation;
      const cells = [address, rowCount, rowStep, inputStep];
      address = kernel.exports.applyLayer(start, inputCount, width, own === 'relu', ...cells);
      [rowStep, inputStep] = [width, 1];
      if (own === 'relu' || own === 'identity') return;
      const [sums, activate] = [kernel.floats(address, rowCount * width), ACTIVATIONS[own]];
      for (let cell = 0; cell < sums.length; cell++) sums[cell] = activate(sums[cell]);
    });
    const sums = kernel.floats(address, rowCount * rowStep);
    const margins = new Float64Array(rowCount * outputCount);
    for (let row = 0; row < rowCount; row++)
      for (let i = 0; i < outputCount; i++) margins[row * outputCount + i] = sums[row * rowStep + i];
    kernels.giveBack(kernel);
    if (margins.includes(NaN)) {
      throw new InputError('The data has missing values, and this neural network has no imputer for them.');
    }
    return relinkRows(margins, outputCount, link);
  });
  const scale = parts.task !== 'regression' ? 'log-odds' : link === identityLink ? 'value' : 'log-value';
  return { ...model, network: { features, body, scale } };
}
