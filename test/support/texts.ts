import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const textFixture = (name: string): string => resolve('test/parity/text/fixtures', name);
export const TEXT_EXPECTED = JSON.parse(readFileSync(textFixture('expected.json'), 'utf8'));

export const textSpecimen = (input: string, model = textFixture('classifier/model.onnx')) =>
  ({ model, medium: 'text', sideFiles: [], input }) as const;

/** A fixture model's files, for a scratch folder. */
export const textModelFiles = (name: string): Record<string, Buffer> =>
  Object.fromEntries(
    ['model.onnx', 'config.json', 'tokenizer.json', 'tokenizer_config.json'].map((file) => [
      file,
      readFileSync(textFixture(`${name}/${file}`)),
    ]),
  );
