import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { modelFormatOf } from '../../../src/formats/model-format';

const bytes = (text: string) => Buffer.from(text, 'latin1');

test.each([
  ['model.sav', '\x80\x04\x95', 'pickle'],
  ['model.skops', 'PK\x03\x04', 'pickle'],
  ['runs/1/MLmodel', 'flavors:', 'mlflow'],
  ['model.json', '{"learner":{"attributes"', 'xgboost'],
  ['pretty.json', '\xef\xbb\xbf{\n  "learner": {\n', 'xgboost'],
  ['model.bin', '{L\0\0\0\0\0\0\0\x07learner{L', 'xgboost'],
  ['model.txt', 'tree\r\nversion=v4\r\n', 'lightgbm'],
  ['model.json', '{\n  "features_info":\n    {', 'catboost'],
  ['model.cbm', 'CBM1', 'catboost'],
  ['model.ONNX', '\x08\x08\x12', 'onnx'],
  ['model.keras', 'PK\x03\x04', 'keras'],
  ['model.h5', '\x89HDF\r\n', 'keras'],
  ['package.json', '{"name":"learner"}', undefined],
  ['course.json', '{"learner":"Ada"}', undefined],
  ['requirements.txt', 'xgboost==3.4\n', undefined],
  ['notes.txt', 'x = 1\n', undefined],
  ['notes.txt', 'x^2 + y^2\n', undefined],
  ['firmware.bin', '\x80\x91\x00\x17', undefined],
  ['empty.pkl', '', undefined],
])('%s starting %j is %s', (name, head, format) => {
  expect(modelFormatOf(name, bytes(head))).toBe(format);
});

test('a compressed file is a pickle only if it may hold one', () => {
  expect(modelFormatOf('model.gz', gzipSync(bytes('\x80\x04N.')))).toBe('pickle');
  expect(modelFormatOf('people.gz', gzipSync('age,sex\n'))).toBeUndefined();
  expect(modelFormatOf('model.bz2', bytes('BZh9'))).toBe('pickle');
  expect(modelFormatOf('people.csv.bz2', bytes('BZh9'))).toBeUndefined();
});
