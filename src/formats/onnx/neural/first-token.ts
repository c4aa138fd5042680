// A transformer's classifier reads only the first token, so most of the last layer need not run on the others.
import { tensorCells } from '../tensor';
import { attributesOf, Builder } from './builder';
import { constantsOf, readersOf, type Program } from './program';

const ELEMENT_BY_ELEMENT = new Set([
  'Add',
  'Sub',
  'Mul',
  'Div',
  'Pow',
  'Sqrt',
  'Erf',
  'Tanh',
  'Relu',
  'Gelu',
  'Identity',
]);

/** The same results, with the token-by-token steps that lead only to such a classifier done on one token. */
export function narrowToFirstToken(program: Program): Program {
  const { operations } = program;
  const constants = constantsOf(program);
  const rankOf = (value: string) => constants.get(value)?.dims.length;
  const readers = readersOf(operations);

  // Gemm takes a matrix, which proves that the tokens were the middle of three axes.
  const pick = operations.findLast((operation) => {
    const index =
      operation.type === 'Gather' && operation.number('axis', 0) === 1 && constants.get(operation.inputs[1]);
    const isFirst = index && index.dims.length === 0 && tensorCells(index)[0] === 0;
    return isFirst && readers(operation.outputs[0]).some(({ type }) => type === 'Gemm');
  });
  if (!pick) return program;

  const tokenwise = new Set<string>();
  /** Values that are sure to have an axis of tokens. */
  const sequences = new Set<string>();
  for (const operation of operations) {
    const { type, inputs, outputs } = operation;
    const readsLastAxis =
      (type === 'MatMul' && rankOf(inputs[1]) === 2) ||
      (type === 'LayerNormalization' && operation.number('axis', -1) === -1) ||
      (type === 'ReduceMean' &&
        operation.numbers('axes').join() === '-1' &&
        operation.number('keepdims', 1) === 1);
    if (readsLastAxis) sequences.add(inputs[0]);
    else if (!ELEMENT_BY_ELEMENT.has(type) || !inputs.some((value) => sequences.has(value))) continue;
    sequences.add(outputs[0]);
    if (readsLastAxis || inputs.every((value) => sequences.has(value) || (rankOf(value) ?? Infinity) <= 1))
      tokenwise.add(outputs[0]);
  }
  const narrowed = new Set([pick]);
  for (const operation of operations.toReversed()) {
    const users = operation.outputs.flatMap(readers);
    if (tokenwise.has(operation.outputs[0]) && users.every((user) => narrowed.has(user)))
      narrowed.add(operation);
  }

  const build = new Builder('evenhand/first');
  const firsts = new Map<string, string>();
  const first = (value: string) =>
    !value || constants.has(value)
      ? value
      : (firsts.get(value) ?? build.op('Gather', [value, [0]], { axis: -2 }));
  for (const operation of operations) {
    const { type, inputs, outputs } = operation;
    if (operation === pick) build.define(outputs, type, inputs.map(first), attributesOf(operation));
    // The whole value stays available, and is pruned unless it is asked for.
    else build.operations.push(operation);
    if (operation !== pick && narrowed.has(operation))
      firsts.set(outputs[0], build.op(type, inputs.map(first), attributesOf(operation)));
  }
  return { ...program, operations: build.operations, constants: [...program.constants, ...build.constants] };
}
