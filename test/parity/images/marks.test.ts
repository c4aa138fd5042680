import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { IMAGE_METHODS } from '../../../src/core/images/methods';
import { tableOf } from '../../../src/core/table/build';
import { createEngine } from '../../../src/engine/engine';
import { loadModel } from '../../../src/runtime/load-model';
import { scratch } from '../../support/cli';

const FIXTURES = join(__dirname, 'fixtures');
const MARKS = join(FIXTURES, 'marks');
const expected = JSON.parse(readFileSync(join(FIXTURES, 'marks.json'), 'utf8'));
const engine = createEngine({ threads: 1 });
afterAll(() => engine.dispose());

const STATED = { image: { mean: 0.5, std: 0.5 }, classes: ['circle', 'square'] };
const MODELS = {
  'channels first, by its side files': { model: join(MARKS, 'onnx', 'model.onnx') },
  'channels last, by the config': { model: join(FIXTURES, 'channels-last.onnx'), ...STATED },
};
const specimenOf = (spec: { model: string }) =>
  ({ ...spec, medium: 'image', sideFiles: [], input: join(MARKS, 'images', 'marked-circle-0.png') }) as const;

describe.each(Object.entries(MODELS))('a CNN that has learnt a corner mark: %s', (_, spec) => {
  const specimen = specimenOf(spec);

  test('scores files as PyTorch does', async () => {
    const model = await loadModel(spec.model, { ...spec, threads: 1 });
    const scores = await model.predict(
      tableOf({ file: Object.keys(expected.chances).map((file) => join(MARKS, file)) }),
    );
    model.dispose!();
    expect(model).toMatchObject({ task: 'binary', classes: ['circle', 'square'] });
    Object.values<number>(expected.chances).forEach((chance, at) =>
      expect(scores[at]).toBeCloseTo(chance, 5),
    );
  });

  test.each(['grad-cam', 'integrated-gradients'] as const)('%s matches Captum', async (method) => {
    const { heat } = await engine.call('explainImage', { specimen, method, samples: 20, withValues: true });
    const theirs: number[] = expected.maps[method];
    const gap = Math.max(...theirs.map((value, at) => Math.abs(value - heat!.values[at])));
    expect(heat!.values).toHaveLength(theirs.length);
    expect(gap / Math.max(...theirs)).toBeLessThan(1e-4);
  });

  test.each(IMAGE_METHODS)('%s shows that it looks at the mark', async (method) => {
    const { predicted, regions } = await engine.call('explainImage', { specimen, method });
    expect(predicted.name).toBe('square');
    const [topLeft, ...others] = regions.map(({ positive }) => positive);
    expect(topLeft).toBeGreaterThan(2 * Math.max(...others));
    const { ranked, random } = await engine.call('rateHeatMap', { specimen, method });
    expect(ranked[0].scores[1]).toBeLessThan(0.2);
    expect(random[1]).toBeGreaterThan(0.6);
  });
});

test('an operator without a rule is named, and occlusion stands in', async () => {
  const specimen = specimenOf({ model: join(FIXTURES, 'no-rule.onnx'), ...STATED });
  await expect(engine.call('explainImage', { specimen, method: 'saliency' })).rejects.toThrow(/Atan.*LIME/s);
  const { method, notes } = await engine.call('explainImage', { specimen });
  expect(method).toBe('occlusion');
  expect(notes[0]).toMatch(/Atan/);
});

test("a changed image changes a table's cached audit", async () => {
  const folder = scratch();
  cpSync(MARKS, folder, { recursive: true });
  const {
    plans: [{ audit }],
  } = await engine.call('planCommand', { root: folder });
  expect((await engine.call('mistakes', { audit })).count).toBe(9);
  cpSync(join(folder, 'images', 'circle-0.png'), join(folder, 'images', 'marked-circle-0.png'));
  expect((await engine.call('mistakes', { audit })).count).toBe(6);
});
