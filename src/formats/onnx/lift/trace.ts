import { InputError } from '../../../core/errors';
import type { ModelInput } from '../../../core/model/model';
import type { OnnxFile, Operation } from '../graph';
import { elementConverter, inputsOf, type Port } from '../inputs';
import { isFloat, tensorCells } from '../tensor';
import type { TreeTable } from '../tree-table';
import { termStep, traceArithmetic } from './arithmetic';
import { traceLabelEncoder, traceOneHot } from './encoders';
import { continueHead, startHead } from './heads';
import { traceShaping } from './shaping';
import type { Findings, Head, Term, Terms, Traced } from './values';

function portTerms(port: Port, inputs: readonly Findings[]): Terms {
  const terms = inputs.slice(port.first, port.first + port.width).map((findings, i): Term => ({
    input: port.first + i,
    value: elementConverter(port, findings),
    float32: port.type === 'float32',
    untouched: isFloat(port.type),
    findings,
    cost: 1,
  }));
  return { kind: 'terms', shape: port.shape, terms };
}

function traceOperation(operation: Operation, operands: readonly Traced[], trees?: TreeTable): Traced {
  const [first] = operands;
  if (operation.type === 'Identity') return first;
  if (operation.type === 'Constant')
    return { kind: 'constant', cells: operation.cells(operation.attributes[0].name) };
  const head = operands.find((operand) => operand?.kind === 'head');
  if (head) return continueHead(operation, head, operands);
  if (operation.type === 'LabelEncoder') return traceLabelEncoder(operation, first);
  if (!operands.some((operand) => operand?.kind === 'terms')) return undefined;
  if (first?.kind !== 'terms') return traceArithmetic(operation, operands);
  if (operation.type === 'OneHotEncoder') return traceOneHot(operation, first);
  const step = termStep(operation);
  if (step) {
    const terms = first.terms.map(step);
    return terms.every((term) => term !== undefined) ? { ...first, terms } : undefined;
  }
  return (
    traceShaping(operation, first, operands) ??
    traceArithmetic(operation, operands) ??
    startHead(operation, first, operands, trees)
  );
}

const settled = ({ encoded, categories, ...input }: Findings): ModelInput =>
  encoded ? { ...input, type: 'category', categories } : input;

/**
 * Follows each input through the graph. That reveals categories and scaler statistics for any model and,
 * where column-wise steps lead to one tree ensemble or linear map, the `head` that computes `output`. Where
 * they lead to anything else, `entry` is the last value that holds all the columns apart.
 */
export function traceGraph(
  file: OnnxFile,
  ports: readonly Port[],
  trees: ReadonlyMap<Operation, TreeTable>,
  output: string,
): { inputs: ModelInput[]; head?: Head; entry?: Terms & { name: string } } {
  const findings: Findings[] = inputsOf(ports);
  const values = new Map<string, Traced>(ports.map((port) => [port.name, portTerms(port, findings)]));
  const weights = new Map(file.graph.initializer.map((tensor) => [tensor.name, tensor]));
  const operand = (name: string): Traced =>
    weights.has(name) ? { kind: 'constant', cells: tensorCells(weights.get(name)!) } : values.get(name);

  for (const operation of file.operations) {
    // The deeper layers of a network are never decoded.
    if (!operation.inputs.every((name) => weights.has(name) || values.get(name))) continue;
    try {
      // A classifier's scores follow its label.
      values.set(
        operation.outputs.at(-1)!,
        traceOperation(operation, operation.inputs.map(operand), trees.get(operation)),
      );
    } catch (error) {
      // What onnxruntime accepts and our own structures do not is still a working black box.
      if (!(error instanceof InputError)) throw error;
    }
  }
  const result = values.get(output);
  const isTerms = (name: string) => values.get(name)?.kind === 'terms';
  const mixed = file.operations.flatMap(({ inputs, outputs }) =>
    outputs.some(isTerms) ? [] : inputs.filter(isTerms),
  );
  const name = new Set(mixed).size === 1 ? mixed[0] : ports.length === 1 ? ports[0].name : '';
  const entry = values.get(name);
  return {
    inputs: findings.map(settled),
    head: result?.kind === 'head' ? result : undefined,
    entry: entry?.kind === 'terms' ? { ...entry, name } : undefined,
  };
}
