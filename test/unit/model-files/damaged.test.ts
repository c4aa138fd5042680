import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import type { Model } from '../../../src/core/model/model';
import { columnOf } from '../../../src/core/table/build';
import { readCatboost } from '../../../src/formats/catboost/read';
import { readLightgbm } from '../../../src/formats/lightgbm/read';
import { decodeOnnx } from '../../../src/formats/onnx/graph';
import { readOnnx } from '../../../src/formats/onnx/model';
import { readXgboost } from '../../../src/formats/xgboost/read';
import { fixture } from '../../parity/model-files/cases';

const RUNS = Number(process.env.FUZZ_RUNS ?? 150);
const bytesOf = (text: string) => new TextEncoder().encode(text);
const textOf = (file: string) => readFileSync(fixture(file), 'utf8');

/** Accepts every graph, so that our own code meets all the damage. */
const lenientSession = async () => ({ run: async () => [{ data: [0.5, 0.5] }], release() {} });

function read(file: string, bytes: Uint8Array): Model | Promise<Model> {
  if (file.startsWith('onnx')) return readOnnx(decodeOnnx(bytes), lenientSession);
  if (file.startsWith('lightgbm')) return readLightgbm(new TextDecoder().decode(bytes));
  return file.startsWith('catboost') ? readCatboost(bytes) : readXgboost(bytes);
}

async function expectResultOrRefusal(file: string, bytes: Uint8Array) {
  try {
    const model = await read(file, bytes);
    const columns = model.inputs.map(({ categories }) => columnOf('', [categories?.[0] ?? 1]));
    expect(await model.predict({ rowCount: 1, columns })).toHaveLength(model.outputCount);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

describe('fuzzing', () => {
  const TEXT_FILES = [
    'xgboost-3.4/categorical.json',
    'xgboost-3.4/vector-leaves.json',
    'xgboost-3.2/dart.json',
    'xgboost-2.1/linear.json',
    'lightgbm/ordered.txt',
    'lightgbm/linear-leaves.txt',
    'catboost/statistics.json',
    'catboost/depthwise.json',
  ];
  const BINARY_FILES = [
    'xgboost-3.4/categorical.ubj',
    'catboost/statistics.cbm',
    'catboost/lossguide.cbm',
    'onnx/forest-pipeline.onnx',
    'onnx/logistic-multiclass.onnx',
    'onnx/opset-5.onnx',
    'onnx/one-layer.onnx',
  ];
  const edits = <Value>(value: fc.Arbitrary<Value>) =>
    fc.array(fc.tuple(fc.noBias(fc.nat()), value), { minLength: 1, maxLength: 3 });

  test.each(TEXT_FILES)('%s with other numbers', (file) => {
    const pieces = textOf(file).split(/(-?\d+(?:\.\d+)?(?:e-?\d+)?)/i);
    const numbers = fc.constantFrom(
      '0',
      '1',
      '2',
      '-1',
      '-7',
      '0.5',
      '99',
      '4000000000',
      '1e999',
      'null',
      '[]',
      '',
    );
    return fc.assert(
      fc.asyncProperty(edits(numbers), (changes) => {
        const changed = [...pieces];
        for (const [at, number] of changes) changed[2 * (at % (pieces.length >> 1)) + 1] = number;
        return expectResultOrRefusal(file, bytesOf(changed.join('')));
      }),
      { numRuns: RUNS },
    );
  });

  test.each([...BINARY_FILES, 'lightgbm/ordered.txt', 'xgboost-2.1/categorical.json'])(
    '%s with other bytes, or cut short',
    (file) => {
      const original = readFileSync(fixture(file));
      return fc.assert(
        fc.asyncProperty(
          edits(fc.nat(255)),
          fc.option(fc.nat(original.length), { freq: 2, nil: undefined }),
          (changes, length) => {
            const bytes = Uint8Array.from(original);
            for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
            return expectResultOrRefusal(file, bytes.subarray(0, length));
          },
        ),
        { numRuns: 2 * RUNS },
      );
    },
  );
});

test.each<[string, RegExp, string, RegExp]>([
  ['xgboost-3.4/binary.json', /"left_children":\[1/, '"left_children":[0', /cyclic/],
  [
    'xgboost-3.4/binary.json',
    /"num_feature":"3","num_target"/,
    '"num_feature":"2000000000","num_target"',
    /num_feature/,
  ],
  ['xgboost-3.4/binary.json', /binary:logistic/, 'binary:novel', /"binary:novel" is not supported/],
  ['xgboost-3.4/binary.json', /^/, 'binf', /old binary format/],
  ['xgboost-3.4/binary.json', /.*/, `{i\x01a${'['.repeat(1000)}`, /nested more than 64/],
  ['lightgbm/binary.txt', /left_child=-?\d+/, 'left_child=0', /cyclic/],
  ['lightgbm/binary.txt', /end of trees[^]*/, '', /cut short/],
  ['lightgbm/binary.txt', /\nend of parameters[^]*/, '', /cut short/],
  ['catboost/binary.json', /^/, 'CBM1', /cut short/],
  [
    'catboost/binary.json',
    /"features_info":\{/,
    '"features_info":{"text_features":[{}],',
    /text or embedding/,
  ],
])('%s with %s replaced is refused by name', (file, original, replacement, message) => {
  expect(() => read(file, bytesOf(textOf(file).replace(original, replacement)))).toThrow(message);
});

test('a tree nested far too deep is refused', () => {
  const split =
    '{"split":{"split_type":"FloatFeature","float_feature_index":0,"border":1},"right":{"value":1},"left":';
  const tree = `${split.repeat(20_000)}{"value":1}${'}'.repeat(20_000)}`;
  expect(() =>
    readCatboost(bytesOf(textOf('catboost/depthwise.json').replace('"trees":[', `"trees":[${tree},`))),
  ).toThrow(/deeper than/);
});

test('a LightGBM file with Windows line ends reads the same', () => {
  const text = textOf('lightgbm/binary.txt');
  const [plain, windows] = [text, text.replaceAll('\n', '\r\n')].map((version) => readLightgbm(version));
  expect(windows.inputs).toEqual(plain.inputs);
  expect(windows.structure!.predictor).toEqual(plain.structure!.predictor);
});
