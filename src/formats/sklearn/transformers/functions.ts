import { logit, sigmoid } from '../../../core/model/link';
import { NeedsPython } from '../../needs-python';
import { PyName, type PyObject } from '../../pickle/values';
import { computed, eachLane, type TransformerReader } from '../frame';
import { unsupported, unsupportedOption } from '../objects';

const SAME_IN_MATH = 'log log1p log2 log10 exp expm1 sqrt cbrt sin cos tanh sign floor ceil'.split(' ');

const FUNCTIONS = new Map<string, (value: number) => number>([
  ...SAME_IN_MATH.map((name) => [`numpy.${name}`, Math[name as 'log'].bind(Math)] as const),
  ['numpy.absolute', Math.abs],
  ['numpy.fabs', Math.abs],
  ['numpy.arcsinh', Math.asinh],
  ['numpy.square', (value) => value * value],
  ['numpy.negative', (value) => -value],
  ['scipy.expit', sigmoid],
  ['scipy.logit', logit],
]);

/** One that a script calls by its name, where `abs` is `absolute`. */
export const numpyFunction = (name: string) => FUNCTIONS.get(`numpy.${name.replace(/^abs$/, 'absolute')}`);

export const isKnownFunction = ({ kind }: PyName): boolean => FUNCTIONS.has(kind);

/** A FunctionTransformer keeps only its function's name. Undefined stands for the identity. */
export function knownFunction(transformer: PyObject, attribute: string, keywordsAttribute: string) {
  const callable = transformer.get(attribute);
  if (callable === undefined) return undefined;
  if (!(callable instanceof PyName)) throw new NeedsPython('FunctionTransformer with a function of your own');
  const compute = FUNCTIONS.get(callable.kind);
  if (!compute) throw unsupported(callable);
  const keywords = transformer.get(keywordsAttribute);
  if (keywords instanceof Map && keywords.size > 0) throw unsupportedOption(transformer, keywordsAttribute);
  return compute;
}

export const readFunctionTransformer: TransformerReader = (transformer, frame) => {
  const compute = knownFunction(transformer, 'func', 'kw_args');
  return compute ? eachLane(frame, (lane) => computed(lane, compute)) : frame;
};
