import { InputError } from '../../../core/errors';
import type { Rule } from '../../../core/model/neural-graph';
import { Operation } from '../graph';
import { Builder } from './builder';
import { traceFlow } from './flow';
import { floatValue, readsOf, type Program } from './program';
import { ARITHMETIC_RULES } from './rules/arithmetic';
import { CONVOLUTION_RULES } from './rules/convolution';
import { NON_LINEAR_RULES } from './rules/elementwise';
import { REDUCTION_RULES } from './rules/reduction';
import { SHAPING_RULES } from './rules/shaping';
import { NoRule, type GradientRule } from './rules/step';

export const RULES: ReadonlyMap<string, GradientRule> = new Map(
  [ARITHMETIC_RULES, CONVOLUTION_RULES, NON_LINEAR_RULES, REDUCTION_RULES, SHAPING_RULES].flatMap(
    Object.entries,
  ),
);

/** The input that weighs one example's logits, and the output that `withBackwardPass` adds. */
export const WEIGHTS = 'evenhand/weights';
export const GRADIENT = 'evenhand/gradient';

/** The name of a value at the reference. For the point itself, that is an input. */
export const atReference = (value: string): string => `evenhand/reference/${value}`;

const unsupported = ({ type, node }: Operation, use = '') =>
  new InputError(
    `The model uses the operator ${[node.domain, type].filter(Boolean).join('.')}${use && ` ${use}`}, ` +
      'through which Evenhand cannot take gradients. LIME, SHAP and occlusion need none.',
  );

/** The varying nodes once more, reading the reference. */
function twinsOf(operations: readonly Operation[], twin: (value: string) => string): Operation[] {
  return operations
    .filter(({ outputs: [result] }) => twin(result) !== result)
    .map(
      ({ node }) =>
        new Operation({ ...node, name: '', input: node.input.map(twin), output: node.output.map(twin) }),
    );
}

/** Extends a simplified program with the gradient of its weighted `logits` by the value `at`. */
export function withBackwardPass(program: Program, logits: string, at: string, rule: Rule): Program {
  const flow = traceFlow(program, at);
  const build = new Builder('evenhand/backward');
  const { op } = build;
  const twin = (value: string) => (flow.varies(value) ? atReference(value) : value);
  const oneExample = op('Concat', [[1], op('Shape', [logits], { start: 1 })], { axis: 0 });
  const seed = op('Expand', [op('Reshape', [WEIGHTS, oneExample]), op('Shape', [logits])]);
  const gradientAt = new Map([[logits, seed]]);

  for (const operation of program.operations.toReversed()) {
    const gradients = operation.outputs.map((name) => gradientAt.get(name));
    if (!gradients.some(Boolean) || !readsOf(operation).some(flow.varies)) continue;
    const gradientRule = RULES.get(operation.type);
    if (!gradientRule) throw unsupported(operation);
    const node = { ...flow, rule, operation, build, op, twin, gradients };
    for (const [index, x] of operation.inputs.entries()) {
      if (!flow.varies(x)) continue;
      try {
        const part = gradientRule({ ...node, index, x, y: operation.outputs[0], g: gradients[0]! });
        if (part) gradientAt.set(x, gradientAt.has(x) ? op('Add', [gradientAt.get(x)!, part]) : part);
      } catch (error) {
        throw error instanceof NoRule ? unsupported(operation, error.message) : error;
      }
    }
  }
  if (!gradientAt.has(at)) throw new InputError(`The model's output has no gradient by "${at}".`);
  build.define([GRADIENT], 'Identity', [gradientAt.get(at)!]);

  const twins = rule === 'rescale' ? twinsOf(program.operations, twin) : [];
  return {
    ...program,
    operations: [...program.operations, ...twins, ...build.operations],
    constants: [...program.constants, ...build.constants],
    inputs: [...program.inputs, floatValue(WEIGHTS), floatValue(atReference(at))],
  };
}
