import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { attribute } from '../../../src/core/explain/gradient/attribute';
import { gradCam } from '../../../src/core/explain/gradient/grad-cam';
import { decodeOnnx } from '../../../src/formats/onnx/graph';
import { narrowToFirstToken } from '../../../src/formats/onnx/neural/first-token';
import { programOf, prune } from '../../../src/formats/onnx/neural/program';
import { loadGraph } from '../../../src/runtime/onnx';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const CASES = JSON.parse(readFileSync(fixture('captum.json'), 'utf8'));
const largest = (values) => Math.max(...Array.from(values, Math.abs));

function expectClose(actual, expected, tolerance = 1e-4) {
  expect(actual).toHaveLength(expected.length);
  const worst = largest(expected.map((value, i) => value - actual[i]));
  expect(worst / largest(expected)).toBeLessThan(tolerance);
}

// The second exporter fixes the batch at one example.
const EXPORTS = Object.keys(CASES).flatMap((name) =>
  ['script', 'dynamo'].map((exporter) => [name, exporter]),
);

describe.each(EXPORTS)('%s, exported by %s', (name, exporter) => {
  const { shape, expected, output, ...given } = CASES[name];
  const baselines = given.baselines.map((baseline) => Float32Array.from(baseline));
  const target = { feeds: { x: { data: given.point, dims: [1, ...shape] } }, weights: [0, 1, 0], at: 'x' };
  let graph, explain;
  beforeAll(async () => {
    graph = await loadGraph(fixture(`${name}-${exporter}.onnx`), { threads: 1 });
    const { point, of } = await graph.differentiate(target);
    explain = (method, options) => attribute(method, of, point.data, { baselines, seed: 0, ...options });
  });
  afterAll(() => graph.dispose());

  test('gradients', async () => expectClose((await graph.gradient(target)).gradient.data, expected.gradient));

  test.each(['saliency', 'deep-shap', 'lrp'].filter((method) => method in expected))('%s', async (method) => {
    const result = await explain(method);
    expect(result.output).toBeCloseTo(output, 5);
    expectClose(result.values, expected[method]);
  });

  test('Integrated Gradients', async () => {
    const { values } = await explain('integrated-gradients', { baselines: baselines.slice(0, 1), steps: 50 });
    expectClose(values, expected['integrated-gradients']);
  });

  test('Integrated Gradients that chooses its steps', async () => {
    const { values } = await explain('integrated-gradients', { baselines: baselines.slice(0, 1) });
    expectClose(values, expected['integrated-gradients'], 0.08);
  });

  test('DeepSHAP adds up to the change in the output', async () =>
    expect((await explain('deep-shap')).completenessError).toBeCloseTo(0, 5));

  test('GradientSHAP tends to Integrated Gradients, and follows its seed', async () => {
    const options = { baselines: baselines.slice(0, 1), steps: 300 };
    const { values } = await explain('gradient-shap', options);
    expectClose(values, expected['integrated-gradients'], 0.08);
    const few = async (seed) => (await explain('gradient-shap', { steps: 4, seed })).values;
    expect(await few(1)).toEqual(await few(1));
    expect(await few(1)).not.toEqual(await few(2));
  });

  if ('grad-cam' in expected)
    test('Grad-CAM on the last convolution', async () => {
      const { value, gradient } = await graph.gradient({ ...target, at: graph.convolutions.at(-1).value });
      expectClose(gradCam(value, gradient).data, expected['grad-cam']);
    });

  if (name === 'encoder')
    test('the steps after the last attention run on the first token alone', () => {
      const whole = programOf(decodeOnnx(readFileSync(fixture(`${name}-${exporter}.onnx`))));
      const { operations } = prune(narrowToFirstToken(whole), ['logits']);
      const onOneToken = operations.filter(({ outputs }) => outputs[0].startsWith('evenhand/first'));
      expect(onOneToken.filter(({ type }) => type === 'MatMul')).toHaveLength(2);
    });

  if (name === 'encoder')
    test('attention weights are found, and each row adds up to 1', async () => {
      const [{ data, dims }, ...others] = await graph.evaluate(target.feeds, graph.attentions);
      expect([dims, others]).toEqual([[1, 2, 5, 5], []]);
      expect(data.subarray(5, 10).reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5);
    });
});
