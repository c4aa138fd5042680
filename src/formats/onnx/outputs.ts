import { create } from '@bufbuild/protobuf';
import { InputError, quoteList } from '../../core/errors';
import { lineage, type OnnxFile, type Operation } from './graph';
import { ValueSchema } from './onnx_pb';
import { elementType, FLOAT32_CODE, isFloat, tensorCells } from './tensor';
import { modelBytes } from './write';

export interface Outputs {
  /** The value that holds the scores. */
  readonly scores: string;
  /** The value that holds a classifier's decisions. */
  readonly label?: string;
  readonly classes?: readonly string[];
  /** Whether the graph decides between classes at all. */
  readonly classifies: boolean;
}

const IDENTITY = new Set(['Identity']);
const LABEL_SHAPING = new Set(['Identity', 'Cast', 'Reshape', 'Squeeze']);

/** A ZipMap node and the copies after it, last first, if they are what computes this value. */
function zipMapChain(file: OnnxFile, name: string): Operation[] {
  const chain = lineage(file, name, IDENTITY);
  return chain.at(-1)?.type === 'ZipMap' ? chain : [];
}

function readClasses(file: OnnxFile, label?: string): string[] | undefined {
  const names = ['classlabels_strings', 'classlabels_int64s', 'classlabels_ints'];
  const listed = file.operations
    .map((operation) => operation.cells(...names))
    .findLast((cells) => cells.length > 0);
  // Graphs built from plain operators look the decision up in a constant list of labels.
  const lookUp = label === undefined ? undefined : lineage(file, label, LABEL_SHAPING).at(-1);
  const constant =
    lookUp?.type === 'ArrayFeatureExtractor' &&
    file.graph.initializer.find(({ name }) => name === lookUp.inputs[0]);
  return (constant ? tensorCells(constant) : listed)?.map(String);
}

export function readOutputs(file: OnnxFile): Outputs {
  const outputs = file.graph.output.map(({ name, type }) => ({
    name,
    type: elementType(type?.tensorType?.elemType ?? 0),
    zipMap: zipMapChain(file, name).at(-1),
  }));
  const label = outputs.find(({ name, type }) => type && !isFloat(type) && name !== 'class_labels')?.name;
  const candidates = outputs.filter(({ type, zipMap }) => zipMap ?? isFloat(type));
  const named = candidates.length > 1 ? candidates.filter(({ name }) => /prob/i.test(name)) : candidates;
  const classes = readClasses(file, label);
  if (named.length === 1) {
    const [{ name, zipMap }] = named;
    return {
      scores: zipMap?.inputs[0] ?? name,
      label,
      classes,
      classifies: label !== undefined || classes !== undefined,
    };
  }
  throw new InputError(
    `It is unclear which of the model's outputs (${quoteList(outputs.map(({ name }) => name))}) holds its scores. ` +
      'Export it with one floating-point output, or name that one "probabilities".',
  );
}

/** The model as onnxruntime's Node binding can run it: that cannot return ZipMap's dictionaries. */
export function runnableBytes(file: OnnxFile, { scores, label }: Outputs): Uint8Array {
  const { model, graph, operations } = file;
  const dropped = new Set(graph.output.flatMap(({ name }) => zipMapChain(file, name)));
  const kept = graph.output.filter(({ name }) => name === scores || name === label);
  if (!kept.some(({ name }) => name === scores)) {
    kept.push(create(ValueSchema, { name: scores, type: { tensorType: { elemType: FLOAT32_CODE } } }));
  }
  const node = graph.node.filter((_, i) => !dropped.has(operations[i]));
  return modelBytes(model, { ...graph, node, output: kept });
}
