import { unzipSync, zipSync } from 'fflate';
import fc from 'fast-check';
import { test } from 'vitest';
import { InputError } from '../../../src/core/errors';
import type { Model } from '../../../src/core/model/model';
import { tableOf } from '../../../src/core/table/build';
import { readManifest } from '../../../src/formats/mlflow/manifest';
import { sourceOfChunks } from '../../../src/formats/pickle/byte-source';
import { NdArray } from '../../../src/formats/pickle/ndarray';
import { Op } from '../../../src/formats/pickle/opcodes';
import { unpickle } from '../../../src/formats/pickle/unpickle';
import { PyObject, type PyValue } from '../../../src/formats/pickle/values';
import { readEstimator } from '../../../src/formats/sklearn/estimators';
import { readPickledModel } from '../../../src/formats/sklearn/read';
import { savedModels } from '../../support/saved-models';

const RUNS = Number(process.env.EVENHAND_FUZZ_RUNS ?? 1000);
const files = { ...savedModels('sklearn-1.10').files, ...savedModels('libraries-1.10').files };
const named = (pattern: RegExp) =>
  fc.constantFrom(...Object.keys(files).filter((name) => pattern.test(name)));
const anywhere = fc.noBias(fc.nat());
const edits = fc.array(fc.tuple(anywhere, fc.nat(255)), { minLength: 1, maxLength: 3 });

function edited(bytes: Uint8Array, changes: [number, number][]) {
  const copy = bytes.slice();
  for (const [at, byte] of changes) copy[at % copy.length] = byte;
  return copy;
}

/** Whatever loads must also predict, or refuse to. */
async function resultOrRefusal(load: () => Model | Promise<Model>) {
  try {
    const model = await load();
    const cells = model.inputs.map(({ categories }, input) => [input, [categories?.[0] ?? 1]]);
    await model.predict({ ...tableOf(Object.fromEntries(cells)), rowCount: 1 });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

const readsOrRefuses = (bytes: Uint8Array) =>
  resultOrRefusal(() => readPickledModel(sourceOfChunks([bytes]), { sparse: false }));

test('arbitrary instructions', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(0, 1, 2, ...Object.values(Op)), { maxLength: 30 }), (ops) =>
      readsOrRefuses(Uint8Array.from([Op.PROTO, 4, ...ops, Op.STOP])),
    ),
    { numRuns: RUNS },
  ));

test('damaged pickles', () =>
  fc.assert(
    fc.asyncProperty(named(/\.(pkl|joblib)$/), edits, (name, changes) =>
      readsOrRefuses(edited(files[name], changes)),
    ),
    { numRuns: RUNS },
  ));

test('damaged compression', () =>
  fc.assert(
    fc.asyncProperty(named(/^(zlib|bz2|xz|lzma|lz4)\./), edits, (name, changes) =>
      readsOrRefuses(edited(files[name], changes)),
    ),
    { numRuns: RUNS / 10 },
  ));

test('damaged skops archives', () =>
  fc.assert(
    fc.asyncProperty(named(/\.skops$/), anywhere, edits, (name, choice, changes) => {
      const parts = unzipSync(files[name]);
      const part = choice % 2 ? 'schema.json' : Object.keys(parts)[(choice >> 1) % Object.keys(parts).length];
      return readsOrRefuses(zipSync({ ...parts, [part]: edited(parts[part], changes) }, { level: 0 }));
    }),
    { numRuns: RUNS / 10 },
  ));

test('damaged MLmodel files', () =>
  fc.assert(
    fc.property(named(/MLmodel$/), edits, (name, changes) => {
      try {
        readManifest(new TextDecoder().decode(edited(files[name], changes)));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { numRuns: RUNS / 10 },
  ));

interface Slot {
  value: PyValue;
  set(value: PyValue): void;
}

function slotsIn(value: PyValue, slots: Slot[] = []): Slot[] {
  const container =
    value instanceof PyObject
      ? value.state
      : value instanceof NdArray && value.dtype.kind === 'O'
        ? value.items()
        : value;
  if (!(container instanceof Map || Array.isArray(container))) return slots;
  for (const [key, item] of container.entries()) {
    const set = (other: PyValue) =>
      container instanceof Map ? container.set(key, other) : (container[key as number] = other);
    slots.push({ value: item, set });
    slotsIn(item, slots);
  }
  return slots;
}

test('well-formed pickles with a value in the wrong place', () => {
  const oddity = fc.constantFrom<PyValue>(
    null,
    true,
    -1,
    0,
    0.5,
    1e15,
    NaN,
    'x',
    'drop',
    [],
    [[]],
    new Map(),
  );
  return fc.assert(
    fc.asyncProperty(
      named(/^(?!zlib|gzip|bz2|xz|lz).*\.joblib$/),
      anywhere,
      anywhere,
      fc.option(oddity, { nil: undefined, freq: 2 }),
      (name, to, from, odd) => {
        const [estimator] = unpickle(sourceOfChunks([files[name]]));
        const slots = slotsIn(estimator);
        slots[to % slots.length].set(odd === undefined ? slots[from % slots.length].value : odd);
        return resultOrRefusal(() => readEstimator(estimator, false).model);
      },
    ),
    { numRuns: 2 * RUNS },
  );
});
