import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evenhand, evenhandJson } from '../support/cli';

const fixture = (name) => `test/parity/neural/fixtures/${name}`;
const captum = JSON.parse(readFileSync(fixture('loans.json'), 'utf8'));
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each(['loans.joblib', 'loans.onnx'])('a scaled perceptron in %s', (model) => {
  test.each(Object.keys(captum.values))('%s matches Captum on the raw columns', async (method) => {
    const flags = ['--data', fixture('loans.csv'), '--model', fixture(model), '--rows', '0-2'];
    const result = await evenhandJson(['explain', ...flags, '--method', method]);
    expect(result).toMatchObject({ method, scale: 'log-odds', features: ['age', 'income', 'debt'] });
    captum.values[method].forEach((expected, row) => {
      expect(result.outputs[row]).toBeCloseTo(captum.outputs[row], 4);
      expected.forEach((value, column) => expect(result.values[row][column] / value).toBeCloseTo(1, 3.7));
    });
  });
});

const hiring = (model) => [
  'explain',
  '--data',
  'examples/hiring/applicants.csv',
  '--model',
  `examples/hiring/${model}`,
];

test('a one-hot column is one feature, and the values add up to the log-odds', async () => {
  const result = await evenhandJson([...hiring('network.onnx'), '--rows', '3', '--method', 'deep-shap']);
  const [score] = result.scores;
  expect(result.features).toContain('degree');
  expect(result.base + sum(result.values[0])).toBeCloseTo(Math.log(score / (1 - score)), 4);
});

test('the text shows the completeness error', async () => {
  const { stdout } = await evenhand([...hiring('network.onnx'), '--rows', '3', '--method', 'gradient-shap']);
  expect(stdout).toMatch(/Completeness error: .* by [\d.]+ \(/);
});

test("a summary is the mean size of Captum's values", async () => {
  const files = ['--data', fixture('loans.csv'), '--model', fixture('loans.onnx')];
  const { meanAbs } = await evenhandJson([
    'explain',
    ...files,
    '--rows',
    '0-2',
    '--summary',
    '--method',
    'lrp',
  ]);
  meanAbs.forEach((mean, column) =>
    expect(mean).toBeCloseTo(sum(captum.values.lrp.map((row) => Math.abs(row[column]))) / 3, 4),
  );
});

test('trees are refused, with the methods that suit them', async () => {
  const { status, stderr } = await evenhand([...hiring('model.json'), '--rows', '3', '--method', 'saliency']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/need a neural network.*use SHAP or LIME/)]);
});
