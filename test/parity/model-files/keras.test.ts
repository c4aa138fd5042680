import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import { logit } from '../../../src/core/model/link';
import { columnsFrom } from '../../../src/core/model/witness';
import { hear } from '../../../src/core/proof/hearing';
import { countTo } from '../../../src/core/stats/indices';
import { tableOf } from '../../../src/core/table/build';
import { takeColumnRows } from '../../../src/core/table/table';
import { readKeras } from '../../../src/formats/keras/read';
import { loadModel } from '../../../src/runtime/load-model';
import { largestError, temporaryFolder } from '../../support/saved-models';
import { fixture } from './cases';

describe.each(['keras-2', 'keras-3'])('%s', (release) => {
  const folder = temporaryFolder();
  const files = unzipSync(readFileSync(fixture(`${release}.zip`)));
  const { rows, training, cases } = JSON.parse(new TextDecoder().decode(files['cases.json']));

  async function load(file: string) {
    writeFileSync(join(folder, file), files[file]);
    const model = await loadModel(join(folder, file), { threads: 1 });
    onTestFinished(() => model.dispose!());
    return model;
  }

  test.each<any>(cases.filter(({ scores }) => scores))('$file predicts as Keras does', async (entry) => {
    const model = await load(entry.file);
    expect(model.task).toBe(entry.task);
    expect(largestError(await model.predict(tableOf(rows)), entry.scores)).toBeLessThan(1e-5);
  });

  test.each<any>(cases.filter(({ refusal }) => refusal))('$file is refused', ({ file, refusal }) =>
    expect(load(file)).rejects.toThrow(refusal),
  );

  test.each(['binary.h5', 'branching.keras'])('%s has the gradient of finite differences', async (file) => {
    const model = await load(file);
    const { features, body } = model.network!;
    if (!('graph' in body)) throw new Error('It has no graph.');
    const pointAt = (cells: number[]) =>
      features.map(({ input, encode }) => encode?.(cells[input]) ?? cells[input]);
    const [cells, moved] = [40, 40.05].map((age) => [age, 21, 0.2]);
    const feeds = { [body.at]: { data: pointAt(cells), dims: [1, features.length] } };
    const { gradient } = await body.graph.gradient({ feeds, weights: [1], at: body.at });
    const [before, after] = await model.predict(
      tableOf({ ...cells.map((cell, at) => [cell, moved[at]]) } as any),
    );
    const change = gradient.data[0] * (pointAt(moved)[0] - pointAt(cells)[0]);
    expect(change / (logit(after) - logit(before))).toBeCloseTo(1, 1);
  });

  test('a Normalization layer confirms the rows that it was adapted to, and no others', async () => {
    const { witnesses } = await load('binary.keras');
    const { columns, rowCount } = tableOf(training);
    const heard = (count: number) =>
      hear(witnesses!, {
        rows: countTo(count),
        isOrdered: true,
        mayBeFewer: false,
        mayBeMore: false,
        inputsOf: (some) => columnsFrom((input) => takeColumnRows(columns[input], some)),
      });
    expect([heard(rowCount), heard(rowCount - 9)]).toMatchObject([{ rows: true }, { rows: false }]);
  });

  test("weights are found where Windows joined their groups' names with backslashes", async () => {
    const model = await load('windows.keras');
    const { scores } = cases.find(({ file }) => file === 'binary.keras');
    expect(largestError(await model.predict(tableOf(rows)), scores)).toBeLessThan(1e-5);
  });

  test.each([
    ['logits.h5', undefined],
    ['logits.keras', 'model.weights.h5'],
    ['branching.keras', 'config.json'],
  ])('a damaged %s is read or refused (%s)', (file, part) => {
    const parts = part ? unzipSync(files[file]) : undefined;
    const original = parts?.[part!] ?? files[file];
    const used = [...original.keys()].filter((at) => original[at] !== 0);
    const stop = () => Promise.reject(new InputError('The rest is for onnxruntime.'));
    return fc.assert(
      fc.asyncProperty(fc.noBias(fc.nat(used.length - 1)), fc.noBias(fc.nat(255)), async (at, byte) => {
        const changed = original.with(used[at], byte);
        const bytes = parts ? zipSync({ ...parts, [part!]: changed }, { level: 0 }) : changed;
        await expect(readKeras(bytes, stop)).rejects.toThrow(InputError);
      }),
      { numRuns: Number(process.env.FUZZ_RUNS ?? 20), seed: 1 },
    );
  });
});
