import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Cancelled } from '../../../src/core/errors';
import { tableOf } from '../../../src/core/table/build';
import { AttributeSchema, ModelSchema, type Graph } from '../../../src/formats/onnx/onnx_pb';
import { loadOnnx } from '../../../src/runtime/onnx';
import { fixture } from '../../parity/model-files/cases';

const root = mkdtempSync(join(tmpdir(), 'evenhand-onnx-'));
const folder = join(root, 'model');
mkdirSync(folder);
afterAll(() => rmSync(root, { recursive: true }));

const load = (path: string) => loadOnnx(path, { threads: 1 });

function loadEdited(file: string, edit: (graph: Graph) => void) {
  const model = fromBinary(ModelSchema, readFileSync(fixture('onnx', file)));
  edit(model.graph!);
  writeFileSync(join(folder, file), toBinary(ModelSchema, model));
  return load(join(folder, file));
}

describe('external data', () => {
  for (const place of [root, folder]) cpSync(fixture('onnx', 'external.data'), join(place, 'weights'));
  const withEntry = (key: string, value: string) =>
    loadEdited('external.onnx', (graph) => {
      for (const entry of graph.initializer.flatMap(({ externalData }) => externalData)) {
        if (entry.key === 'location') entry.value = 'weights';
        if (entry.key === key) entry.value = value;
      }
    });

  test('loads from the folder of the model', () =>
    expect(withEntry('location', './weights')).resolves.toBeDefined());

  test.each([
    ['location', '../weights', /outside the model's folder/],
    ['location', join(root, 'weights'), /outside the model's folder/],
    ['location', 'absent', /"absent", which is missing/],
    ['location', '.', /not a file/],
    ['length', '1000000', /shorter than the model says/],
    ['offset', '-4', /shorter than the model says/],
  ])('%s %s is refused', (key, value, message) => expect(withEntry(key, value)).rejects.toThrow(message));

  test.skipIf(process.platform === 'win32')('a link out of the folder is refused', async () => {
    symlinkSync(root, join(folder, 'linked'));
    await expect(withEntry('location', 'linked/weights')).rejects.toThrow(/link to a file outside/);
  });

  test('is refused inside a node, where onnxruntime would open it unchecked', async () => {
    const constant = create(AttributeSchema, {
      name: 'value',
      t: { dataLocation: 1, externalData: [{ key: 'location', value: 'weights' }] },
    });
    const edit = (graph: Graph) => graph.node[0].attribute.push(toBinary(AttributeSchema, constant));
    await expect(loadEdited('sigmoid.onnx', edit)).rejects.toThrow(/in another file/);
  });
});

test('a cyclic tree is refused', async () => {
  const edit = ({ node: [node] }: Graph) => {
    node.attribute = node.attribute.map((bytes) => {
      const attribute = fromBinary(AttributeSchema, bytes);
      if (attribute.name === 'nodes_truenodeids') attribute.ints[0] = 0n;
      return toBinary(AttributeSchema, attribute);
    });
  };
  await expect(loadEdited('leq-0.onnx', edit)).rejects.toThrow(/cyclic/);
});

test('what onnxruntime rejects is an input error', () =>
  expect(loadEdited('sigmoid.onnx', (graph) => (graph.node[0].opType = 'Unheard'))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/cannot load the model.*Unheard/s),
  }));

test('an integer input refuses fractions and gaps', async () => {
  const model = await load(fixture('onnx', 'network-pipeline.onnx'));
  const withPlan = (plan: number) =>
    tableOf({ age: [30], income: [20], debt: [0], city: ['Oslo'], plan: [plan] });
  await expect(model.predict(withPlan(3.5))).rejects.toThrow(/"plan" takes whole numbers.*3.5/);
  await expect(model.predict(withPlan(NaN))).rejects.toThrow(/missing value/);
});

test('a long prediction stops at the first checkpoint after a cancel', async () => {
  const model = await load(fixture('onnx', 'sigmoid.onnx'));
  const ones = new Array(50_000).fill(1);
  const job = { progress: vi.fn(), checkpoint: () => Promise.reject(new Cancelled()) };
  await expect(model.predict(tableOf({ a: ones, b: ones, c: ones }), job)).rejects.toThrow(Cancelled);
  expect(job.progress.mock.lastCall![0]).toBeLessThan(0.1);
});

test('without the native library, the refusal says what to do', async () => {
  vi.doMock('onnxruntime-node', () => Promise.reject(new Error('Cannot find module')));
  await expect(load(fixture('onnx', 'logistic.onnx'))).rejects.toThrow(/need onnxruntime.*--score/s);
  vi.doUnmock('onnxruntime-node');
});
