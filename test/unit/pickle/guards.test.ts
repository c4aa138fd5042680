import { existsSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { NeedsPython } from '../../../src/formats/needs-python';
import { sourceOfChunks } from '../../../src/formats/pickle/byte-source';
import { decompressPickle } from '../../../src/formats/pickle/decompress';
import { compressionOf } from '../../../src/formats/pickle/signatures';
import { readPickledModel } from '../../../src/formats/sklearn/read';
import { loadModel } from '../../../src/runtime/load-model';
import { savedModels, temporaryFolder } from '../../support/saved-models';

const folder = temporaryFolder();
const { files, pathOf } = savedModels('sklearn-1.10');

// Pickle's instructions, as Latin-1 text.
const pickle = (body: string) => Buffer.from(`\x80\x04${body}.`, 'latin1');
const text = (value: string) => `\x8c${String.fromCharCode(value.length)}${value}`;
const [remember, recall] = ['q', 'h'].map((op) => (slot: number) => op + String.fromCharCode(slot));
const created = (name: string) => `csklearn.pipeline\n${name}\n)\x81`;
const withParts = (attribute: string, ...parts: string[]) =>
  `}${text(attribute)}](${parts.map((part) => `${text('step')}${part}\x86`).join('')}esb`;
const read = (bytes: Uint8Array) => readPickledModel(sourceOfChunks([bytes]), { sparse: false });

describe('a pickle that names a system call', () => {
  const marker = join(folder, 'ran');
  const argument = `${text(`touch ${marker}`)}\x85R`;
  test.each([
    ['posix.system', `cposix\nsystem\n${argument}`],
    ['subprocess.Popen', `${text('subprocess')}${text('Popen')}\x93${argument}`],
    ['builtins.eval', `cbuiltins\neval\n${argument}`],
    ['logging.os.system', `clogging\nos.system\n${argument}`],
    ['os.system', `csklearn.svm\nSVC\n)\x81cos\nsystem\n${argument}\x86`],
  ])('%s is refused, and kept from Python', async (name, body) => {
    const path = join(folder, 'model.pkl');
    for (const bytes of [pickle(body), deflateSync(pickle(body))]) {
      writeFileSync(path, bytes);
      // Starting this interpreter would give another message.
      const error = await loadModel(path, { threads: 1, python: join(folder, 'absent') }).catch(
        (thrown) => thrown,
      );
      expect(error.message).toContain(`system call ${name}`);
      expect(error).not.toBeInstanceOf(NeedsPython);
    }
    expect(existsSync(marker)).toBe(false);
  });
});

describe('limits', () => {
  test('a list that holds itself is passed over', async () => {
    await expect(read(pickle(`]${remember(0)}${recall(0)}a`))).rejects.toThrow(/data, not a model/);
  });

  test('deep nesting is refused', async () => {
    await expect(read(pickle(`N${'\x85'.repeat(100_000)}`))).rejects.toThrow(/nest more than 200/);
  });

  test('a pipeline that holds itself is refused', async () => {
    const body = created('Pipeline') + remember(0) + withParts('steps', recall(0));
    await expect(read(pickle(body))).rejects.toThrow(/contain themselves/);
  });

  test('a list that doubles at each of 100 levels is looked at once', async () => {
    const levels = Array.from({ length: 100 }, (_, slot) => `${remember(slot)}${recall(slot)}\x86`);
    await expect(read(pickle(`]${levels.join('')}`))).rejects.toThrow(/data, not a model/);
  });

  test('steps that double at each of 60 levels are refused', async () => {
    let step = created('Pipeline') + withParts('steps');
    for (let slot = 0; slot < 60; slot++) {
      step = created('Pipeline') + withParts('steps', step + remember(slot), recall(slot));
    }
    const model = 'csklearn.linear_model\nRidge\n)\x81';
    await expect(read(pickle(created('Pipeline') + withParts('steps', step, model)))).rejects.toThrow(
      /far larger than itself/,
    );
  });

  test('a length beyond the end of the file allocates nothing', async () => {
    await expect(read(pickle(`\x8e${'\xff'.repeat(8)}`))).rejects.toThrow(/ends too early/);
  });

  test('an oversized file is refused unread', async () => {
    const path = join(folder, 'huge.pkl');
    writeFileSync(path, pickle('N'));
    truncateSync(path, 2_000_000_001);
    await expect(loadModel(path, { threads: 1 })).rejects.toThrow(/over the limit of 2000 MB/);
  });

  describe.each(['zlib', 'gzip', 'bz2', 'xz', 'lzma', 'lz4'])('%s', (method) => {
    const bytes = files[`${method}.joblib`];
    test('stops at the limit', async () => {
      await expect(decompressPickle(bytes, compressionOf(bytes)!, 1000)).rejects.toThrow(/over the limit/);
    });
    test('is refused when cut short', async () => {
      await expect(read(bytes.subarray(0, bytes.length >> 1))).rejects.toThrow(/corrupt/);
    });
  });
});

describe('an MLflow folder', () => {
  function folderWith(name: string, manifest: string) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'MLmodel'), manifest);
    return join(folder, name);
  }
  const naming = (path: string) => `flavors:\n  sklearn:\n    pickled_model: ${JSON.stringify(path)}\n`;
  const load = (path: string) => loadModel(path, { threads: 1 });

  test('is also found by its MLmodel file', async () => {
    expect((await load(pathOf('mlflow-skops/MLmodel'))).description).toBe(
      'scikit-learn RandomForestClassifier, 4 trees',
    );
  });

  test('cannot point outside itself', async () => {
    writeFileSync(join(folder, 'outside.pkl'), files['tuple.pkl']);
    const linked = folderWith('linked', naming('model.pkl'));
    symlinkSync(join(folder, 'outside.pkl'), join(linked, 'model.pkl'));
    const others = [
      folderWith('up', naming('../outside.pkl')),
      folderWith('absolute', naming(pathOf('tuple.pkl'))),
    ];
    for (const path of [linked, ...others])
      await expect(load(path)).rejects.toThrow(/outside the model's folder/);
  });

  test.each([
    ['pyfunc', 'flavors:\n  python_function: {}\n', /Python function .* pass --python PATH/],
    ['foreign', 'flavors:\n  crate: {}\n', /has the flavors "crate"/],
    ['broken', 'flavors: [', /not as MLflow writes it/],
    ['hollow', naming('model.pkl'), /"model.pkl", which is not there/],
    ['circular', naming('MLmodel'), /names itself/],
  ])('that is %s is refused', async (name, manifest, message) => {
    await expect(load(folderWith(name, manifest))).rejects.toThrow(message);
  });
});
