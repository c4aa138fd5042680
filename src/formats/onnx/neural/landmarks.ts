// Finds the values that explanations speak of, by the operators around them.
import type { NeuralGraph } from '../../../core/model/neural-graph';
import { lineage, type OnnxFile, type Operation } from '../graph';
import { graphInputs } from '../inputs';
import { readersOf } from './program';
import { RESHAPING } from './rules/shaping';

const PASSING = new Set(['Identity', 'Cast', 'Dropout', ...RESHAPING]);
const AFTER_CONVOLUTION = new Set(
  `BatchNormalization Add Mul Identity Relu Clip LeakyRelu PRelu Elu Selu Tanh Sigmoid HardSigmoid HardSwish
  Gelu Mish`.split(/\s+/),
);
const AFTER_ATTENTION = new Set([...PASSING, 'Where', 'Mul']);

export function findLogits(file: OnnxFile, output: string): Pick<NeuralGraph, 'logits' | 'squash'> {
  const stepBefore = (value: string) => lineage(file, value, PASSING).at(-1);
  let last = stepBefore(output);
  // Both classes' probabilities, as [1 - p, p].
  if (last?.type === 'Concat' && last.inputs.length === 2 && stepBefore(last.inputs[0])?.type === 'Sub')
    last = stepBefore(last.inputs[1]);
  if (last?.type === 'Sigmoid') return { logits: last.inputs[0], squash: 'sigmoid' };
  if (last?.type === 'Softmax') return { logits: last.inputs[0], squash: 'softmax' };
  return { logits: last?.type === 'LogSoftmax' ? last.inputs[0] : output };
}

/** The value that `value` becomes through a run of `steps`, short of the point where it branches. */
function following(value: string, steps: ReadonlySet<string>, consumers: (value: string) => Operation[]) {
  for (const seen = new Set<string>(); !seen.has(value);) {
    seen.add(value);
    const readers = consumers(value);
    // A gated activation reads its input twice: x * sigmoid(x).
    const gated =
      readers.length === 2 && readers[1].type === 'Mul' && readers[1].inputs.includes(readers[0].outputs[0]);
    const next = gated ? readers[1] : readers.length === 1 ? readers[0] : undefined;
    if (next && steps.has(next.type)) [value] = next.outputs;
  }
  return value;
}

/** Exporters name a node by its module's path, or else only its weights. */
function layerName({ node, inputs }: Operation): string {
  const path = /^\/(.+)\/Conv(_\d+)?$/.exec(node.name)?.[1].split('/');
  // A container's name is repeated in those of its members.
  const named = path?.filter((part, i) => !path[i + 1]?.startsWith(`${part}.`)).join('.');
  return named ?? /^(.+)\.weight$/.exec(inputs[1])?.[1] ?? (node.name || node.output[0]);
}

/** The largest table of weights that is looked up by an integer input as it is. */
function findEmbedding(file: OnnxFile): string | undefined {
  const inputs = new Set(graphInputs(file).map(({ name }) => name));
  const rows = new Map(
    file.graph.initializer.map(({ name, dims }) => [name, dims.length === 2 ? Number(dims[0]) : 0]),
  );
  const source = (value: string) => {
    const first = lineage(file, value, PASSING).at(-1);
    return first && PASSING.has(first.type) ? first.inputs[0] : value;
  };
  const sizeOf = ({ inputs: [table] }: Operation) => rows.get(source(table)) ?? 0;
  return file.operations
    .filter((step) => step.type === 'Gather' && sizeOf(step) > 0 && inputs.has(source(step.inputs[1])))
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .at(0)?.outputs[0];
}

export function findLayers(file: OnnxFile): Pick<NeuralGraph, 'convolutions' | 'embedding' | 'attentions'> {
  const readers = readersOf(file.operations);
  const consumers = (value: string) =>
    readers(value).filter(({ type }) => type !== 'Shape' && type !== 'IsNaN');
  const ofType = (type: string) => file.operations.filter((operation) => operation.type === type);
  const weighsValues = (value: string) =>
    consumers(value).some(
      ({ type, inputs }) => type === 'MatMul' && inputs[0] === value && file.producers.has(inputs[1]),
    );
  const names = ofType('Conv').map(layerName);
  return {
    convolutions: ofType('Conv').map(({ outputs: [result] }, i) => ({
      name: names.indexOf(names[i]) === i ? names[i] : `${names[i]} (${i + 1})`,
      value: following(result, AFTER_CONVOLUTION, consumers),
    })),
    embedding: findEmbedding(file),
    attentions: ofType('Softmax')
      .map(({ outputs: [result] }) => following(result, AFTER_ATTENTION, consumers))
      .filter(weighsValues),
  };
}
