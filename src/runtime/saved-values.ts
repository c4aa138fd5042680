import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { parse } from 'yaml';
import { refusal } from '../core/errors';
import type { SavedTransformer } from '../core/prepare/recipe';
import { sourceOfChunks } from '../formats/pickle/byte-source';
import { Allowance } from '../formats/pickle/limits';
import { NdArray } from '../formats/pickle/ndarray';
import { readNpy } from '../formats/pickle/npy';
import { readPythonObjects } from '../formats/pickle/read';
import { PyObject, type PyValue } from '../formats/pickle/values';
import { THRESHOLD_KEY } from '../formats/sklearn/contents';
import { outputsOf } from '../formats/sklearn/preprocessor';
import { withFileSource } from './file-source';

const pickled = async (path: string) => (await readPythonObjects(sourceOfChunks([await readFile(path)])))[0];

async function contentOf(path: string): Promise<unknown> {
  const ending = extname(path).toLowerCase();
  if (ending === '.npy') return readNpy(await readFile(path), new Allowance(0));
  // JSON, and a bare number, are YAML too.
  return /^\.(json|ya?ml|txt)$/.test(ending)
    ? parse(await readFile(path, 'utf8'), { mapAsMap: true })
    : pickled(path);
}

/** The cut-off in a small file: under a key such as "threshold" or, where its name says what it is, by itself. */
export async function cutoffIn(path: string, mayBeBare: boolean): Promise<number | undefined> {
  const content = await contentOf(path);
  // A thresholds file of ours is a proposal, which nothing applies yet.
  if (content instanceof Map && content.has('version') && content.has('criterion')) return undefined;
  const found =
    content instanceof Map
      ? [...content].flatMap(([key, value]: unknown[]) => (THRESHOLD_KEY.test(String(key)) ? [value] : []))
      : mayBeBare
        ? [content]
        : [];
  const numbers = new Set(
    found.flatMap((value): readonly unknown[] => (value instanceof NdArray ? value.items() : [value])),
  );
  const [only] = numbers;
  return numbers.size === 1 && typeof only === 'number' && only > 0 && only < 1 ? only : undefined;
}

/** How a saved scaler changed each column that it names: to `(value − centre) / width`. */
export async function scalingsIn(path: string): Promise<{ name: string; centre: number; width: number }[]> {
  const scaler = await pickled(path);
  if (!(scaler instanceof PyObject) || !/^sklearn\.(Standard|MinMax|Robust)Scaler$/.test(scaler.type.kind))
    return [];
  const names = scaler.get('feature_names_in_') ? scaler.list('feature_names_in_').map(String) : [];
  const numbers = (key: string, otherwise: number) =>
    scaler.get(key) ? scaler.numbers(key, names.length) : names.map(() => otherwise);
  if (names.length === 0) return [];
  const scales = numbers('scale_', 1);
  if (scaler.get('min_'))
    return names.map((name, at) => ({
      name,
      centre: -numbers('min_', 0)[at] / scales[at],
      width: 1 / scales[at],
    }));
  const centres = numbers(scaler.get('with_mean') ? 'mean_' : 'center_', 0);
  return names.map((name, at) => ({ name, centre: centres[at], width: scales[at] }));
}

/** The outputs of each of these transformers in a file; undefined for one that is not there, or cannot be read. */
export const transformersIn = (path: string, wanted: readonly SavedTransformer[]) =>
  withFileSource(path, async (source) => {
    const [content] = await readPythonObjects(source);
    return wanted.map(({ route, type, isFloat32 }) => {
      const found = route.reduce(
        (within: PyValue | undefined, key) =>
          within instanceof Map ? within.get(key) : Array.isArray(within) ? within[Number(key)] : undefined,
        content,
      );
      try {
        return found instanceof PyObject && found.type.name === type
          ? outputsOf(found, isFloat32)
          : undefined;
      } catch (error) {
        return void refusal(error);
      }
    });
  });
