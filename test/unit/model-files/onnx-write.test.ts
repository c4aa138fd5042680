import { readFileSync } from 'node:fs';
import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { expect, test } from 'vitest';
import { ModelSchema } from '../../../src/formats/onnx/onnx_pb';
import { modelBytes } from '../../../src/formats/onnx/write';
import { fixture } from '../../parity/model-files/cases';

test.each(['sigmoid.onnx', 'network-pipeline.onnx', 'external.onnx', 'leq-0.onnx'])(
  '%s is written with all that it held',
  (name) => {
    const bytes = readFileSync(fixture('onnx', name));
    const rewritten = (file: Uint8Array) => toBinary(ModelSchema, fromBinary(ModelSchema, file));
    const model = fromBinary(ModelSchema, bytes);
    expect(rewritten(modelBytes(model, model.graph!))).toEqual(rewritten(bytes));
  },
);
