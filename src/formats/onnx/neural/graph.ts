import { InputError } from '../../../core/errors';
import type {
  Differentiable,
  Feeds,
  GraphPort,
  NeuralGraph,
  Rule,
  Target,
  Tensor,
} from '../../../core/model/neural-graph';
import type { OnnxFile } from '../graph';
import type { Value } from '../onnx_pb';
import { readOutputs } from '../outputs';
import type { OpenSession } from '../session';
import { elementType, FLOAT32_CODE, isFloat } from '../tensor';
import { atReference, GRADIENT, WEIGHTS, withBackwardPass } from './backward';
import { examplesOf, inBatches } from './batches';
import { narrowToFirstToken } from './first-token';
import { findLayers, findLogits } from './landmarks';
import { programOf, prune } from './program';
import { Runner } from './runner';
import { simplify } from './simplify';

/** About as many numbers as a batch of points should hold: more only pushes each layer out of the cache. */
const BATCH_NUMBERS = 200_000;

function portOf({ name, type }: Value): GraphPort {
  const { elemType = 0, shape } = type?.tensorType ?? {};
  const dims = shape?.dim.map(({ size }) => (size > 0 ? Number(size) : null)) ?? [];
  return { name, holdsIntegers: !isFloat(elementType(elemType)), dims };
}

/** Exporters add hidden states and attention weights after the logits. */
function scoresOf(file: OnnxFile): string {
  return file.graph.output.find(({ name }) => name === 'logits')?.name ?? readOutputs(file).scores;
}

export function neuralGraph(file: OnnxFile, openSession: OpenSession): NeuralGraph {
  const program = narrowToFirstToken(programOf(file));
  const runner = new Runner(openSession, file);
  const inputs = program.inputs.map(portOf);
  const scores = scoresOf(file);
  const declared = file.graph.output.find(({ name }) => name === scores);
  const { logits, squash } = findLogits(file, scores);
  const fixedBatch = inputs[0].dims.length > 1 ? inputs[0].dims[0] : null;

  async function evaluate(feeds: Feeds, values: readonly string[]) {
    const outputs = [...new Set(values)].filter((name) => !Object.hasOwn(feeds, name));
    const run = (part: Feeds) => runner.run({ key: 'forward', program: () => program, feeds: part, outputs });
    const results = outputs.length > 0 ? await inBatches(feeds, fixedBatch, run) : [];
    return values.map(
      (name) =>
        results[outputs.indexOf(name)] ?? { ...feeds[name], data: Float32Array.from(feeds[name].data) },
    );
  }

  function backward({ at, weights }: Target, feeds: Feeds, rule: Rule, outputs: readonly string[]) {
    const derive = () => {
      if ((declared?.type?.tensorType?.elemType ?? FLOAT32_CODE) !== FLOAT32_CODE)
        throw new InputError('Gradients need a model exported in float32. LIME, SHAP and occlusion do not.');
      return withBackwardPass(simplify(prune(program, [logits], Object.keys(feeds))), logits, at, rule);
    };
    const seed = { [WEIGHTS]: { data: weights, dims: [weights.length] } };
    return inBatches(feeds, fixedBatch, (part) =>
      runner.run({ key: [at, rule], program: derive, feeds: { ...part, ...seed }, outputs }),
    );
  }

  function differentiable(target: Target, shape: readonly number[]): Differentiable {
    const { at, weights } = target;
    const size = shape.reduce((product, length) => product * length, 1);
    const tensorOf = (data: Float32Array) => ({ data, dims: [data.length / size, ...shape] });
    const feedsOf = (points: Float32Array) => ({
      ...examplesOf(target.feeds, 0, points.length / size),
      [at]: tensorOf(points),
    });
    function weighted({ data }: Tensor): Float32Array {
      const outputs = new Float32Array(data.length / weights.length);
      data.forEach(
        (logit, i) => (outputs[Math.floor(i / weights.length)] += logit * weights[i % weights.length]),
      );
      return outputs;
    }
    const of: Differentiable = {
      size,
      batch: fixedBatch ?? Math.max(1, Math.floor(BATCH_NUMBERS / size)),
      // From inside the graph, a session for the logits alone would be one more copy of the weights.
      outputs: async (points) =>
        inputs.some(({ name }) => name === at)
          ? weighted((await evaluate(feedsOf(points), [logits]))[0])
          : (await of.backward(points, 'gradient')).outputs,
      async backward(points, rule, references) {
        const feeds = { ...feedsOf(points), ...(references && { [atReference(at)]: tensorOf(references) }) };
        const [scores, { data }] = await backward(target, feeds, rule, [logits, GRADIENT]);
        return { outputs: weighted(scores), gradients: data };
      },
    };
    return of;
  }

  return {
    inputs,
    output: declared ? portOf(declared) : { name: scores, holdsIntegers: false, dims: [] },
    logits,
    squash,
    ...findLayers(file),
    evaluate,
    async gradient(target) {
      const [value, gradient] = await backward(target, target.feeds, 'gradient', [target.at, GRADIENT]);
      return { value, gradient };
    },
    async differentiate(target) {
      const [point] = await evaluate(target.feeds, [target.at]);
      const feeds = Object.fromEntries(Object.entries(target.feeds).filter(([name]) => name !== target.at));
      return { point, of: differentiable({ ...target, feeds }, point.dims.slice(1)) };
    },
    dispose: () => runner.dispose(),
  };
}
