import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Cancelled } from '../../../src/core/errors';
import { takeRows } from '../../../src/core/table/table';
import { loadModel, type LoadOptions } from '../../../src/runtime/load-model';
import { pythonFallback } from '../../../src/runtime/python-bridge';
import { BRIDGE_SCRIPT, PythonProcess } from '../../../src/runtime/python-bridge-process';
import {
  bindRows,
  labelsOf,
  largestError,
  predictRows,
  savedModels,
  temporaryFolder,
} from '../../support/saved-models';

const python = process.env.EVENHAND_TEST_PYTHON ?? process.env.EVENHAND_BENCH_PYTHON;
const folder = temporaryFolder();
const { pathOf } = savedModels('sklearn-1.10');

test('an interpreter that does not start is named', async () => {
  const loading = loadModel(pathOf('knn-imputer.pkl'), { threads: 1, python: join(folder, 'absent') });
  await expect(loading).rejects.toThrow(/absent cannot be started/);
});

test('Python is left alone when the file can be read without it', async () => {
  const model = await loadModel(pathOf('svc.pkl'), { threads: 1, python: join(folder, 'absent') });
  expect(model.description).toMatch(/^scikit-learn SVC/);
});

describe.skipIf(!python)('in Python', () => {
  const features = ['age', 'city', 'income', 'member'];
  let rows: any;
  let cases: any;

  beforeAll(() => {
    execFileSync(python!, ['-B', join(__dirname, 'bridged_models.py'), folder]);
    copyFileSync(join(__dirname, 'bridged_models.py'), join(folder, 'bridged_models.py'));
    ({ rows, cases } = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')));
  });

  async function load(name: string, options: Partial<LoadOptions> = {}) {
    const model = await loadModel(join(folder, name), { threads: 1, python, ...options });
    onTestFinished(() => model.dispose!());
    return model;
  }

  test.each<[string, Partial<LoadOptions>?]>([
    ['margins.gz'],
    ['kernel.pkl'],
    ['quadratic.pkl'],
    ['cut.pkl'],
    ['bundle.pkl'],
    ['catboost.pkl'],
    ['catboost.cbm'],
    ['custom.pkl', { features }],
    ['after-custom.pkl', { features, preprocessors: [join(folder, 'engineer.pkl')] }],
  ])('%s predicts as it does there', async (name, options) => {
    const model = await load(name, options);
    const scores = await predictRows(model, rows);
    expect(largestError(scores, cases[name].scores)).toBeLessThan(1e-9);
    if (cases[name].labels) expect(labelsOf(model, scores)).toEqual(cases[name].labels);
  });

  test('steps that we can read describe the inputs, and a long prediction can be cancelled', async () => {
    const { model, rows: few } = bindRows(await load('margins.gz'), rows);
    expect(model.inputs.map(({ name }) => name)).toEqual(['age', 'city', 'income', 'hours']);
    expect(model.inputs[1].categories).toContain(' Oslo');
    const shares: number[] = [];
    const job = {
      progress: (share: number) => shares.push(share),
      checkpoint: () => Promise.reject(new Cancelled()),
    };
    await expect(model.predict(takeRows(few, new Int32Array(4 * 8192)), job)).rejects.toThrow(Cancelled);
    expect(shares).toEqual([0.25]);
    expect(largestError(await model.predict(few), cases['margins.gz'].scores)).toBeLessThan(1e-9);
  });

  test("Python's errors and its death are reported", async () => {
    await expect(load('from-script.pkl')).rejects.toThrow(
      /AttributeError.*Engineer.*defined in the training script/s,
    );
    const model = await load('custom.pkl', { features });
    const withAge = (age: number | null) => predictRows(model, { ...rows, age: rows.age.with(0, age) });
    await expect(withAge(null)).rejects.toThrow(/Python reports ValueError: Input X contains NaN/);
    await expect(withAge(999)).rejects.toThrow(/Python stopped \(exit status 7\)/);
    await expect(withAge(30)).rejects.toThrow(/Python stopped/);
  });

  test("a missing module is advised on, and the bridge's own folder is not searched", async () => {
    // Python would find the bridge itself under this name.
    writeFileSync(join(folder, 'own.pkl'), Buffer.from('\x80\x04cpython-bridge\nSession\n)\x81.', 'latin1'));
    const child = new PythonProcess(python!, 1);
    onTestFinished(() => child.stop());
    const file = { path: join(folder, 'own.pkl'), format: 'pickle' as const, folders: [] };
    await expect(pythonFallback(() => child, file).model([0])).rejects.toThrow(
      /ModuleNotFoundError.*Use the Python that trained the model/s,
    );
  });

  test('it ends when its parent goes, even while it is busy', async () => {
    writeFileSync(join(folder, 'slow.py'), 'import time\nprint("busy", flush=True)\ntime.sleep(600)\n');
    writeFileSync(join(folder, 'slow.pkl'), Buffer.from('\x80\x04cslow\nModel\n.', 'latin1'));
    const child = spawn(python!, ['-B', BRIDGE_SCRIPT]);
    onTestFinished(() => void child.kill());
    const request = {
      method: 'load',
      path: join(folder, 'slow.pkl'),
      format: 'pickle',
      folders: [folder],
      route: [0],
    };
    child.stdin.write(`${JSON.stringify(request)}\n`);
    await once(child.stderr, 'data');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});
