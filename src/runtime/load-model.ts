import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { NetworkSettings } from '../config/networks';
import { blaming, InputError, refusal } from '../core/errors';
import type { Model } from '../core/model/model';
import { HEAD_BYTES, MANIFEST_FILE, modelFormatOf } from '../formats/model-format';
import { nativeOr, NeedsPython } from '../formats/needs-python';
import { NotAModel } from '../formats/not-a-model';
import { sourceOfChunks } from '../formats/pickle/byte-source';
import { MAX_MODEL_BYTES, MAX_TEXT_BYTES, tooLarge } from '../formats/pickle/limits';
import { withInputNames, withoutUnusedInputs } from '../formats/sklearn/inputs';
import type { Preprocessor } from '../formats/sklearn/preprocessor';
import type { ReadOptions } from '../formats/sklearn/read';
import type { Handed } from '../formats/xgboost/inputs';
import { withFileSource } from './file-source';
import { exists, readBytes, readText } from './files';
import type { Network } from './media/network';
import { pythonFallback, type BridgedFile } from './python-bridge';
import { PythonProcess } from './python-bridge-process';
import { functionOf } from '../protocol/audit-files';
import { hasPyfuncFlavor, isTorchFile } from './python-formats';
import { isInside } from './workspace-files';

export interface LoadOptions extends NetworkSettings, Partial<Handed> {
  /** Files of fitted transformers, applied in this order before the model. */
  readonly preprocessors?: readonly string[];
  /** An interpreter that the user has allowed to run what we cannot read ourselves. */
  readonly python?: string;
  /** The user's own list of columns, for a model run in Python that does not record them. */
  readonly features?: readonly string[];
  /** Set where such a model is known to take a bare array, not a DataFrame. */
  readonly takesArray?: boolean;
  readonly sample?: BridgedFile['sample'];
  /** Set when the caller prepares the inputs, so that transformers saved beside the model are not applied too. */
  readonly bare?: boolean;
  /** For a model that decides apart from its scores: have it score 1 for the class that it chooses, and otherwise 0. */
  readonly decisions?: boolean;
  /** The graph of an image or text model, where the caller keeps it open. */
  readonly network?: Network;
  /** Set when a network for images is fed from a table with a column for each pixel. */
  readonly pixelColumns?: boolean;
  readonly threads: number;
}

interface ModelFile extends BridgedFile {
  readonly allRounds?: boolean;
}

function foldersAround(path: string): string[] {
  const folder = dirname(resolve(path));
  return [folder, dirname(folder), process.cwd()];
}

async function identify(path: string): Promise<ModelFile> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new InputError('There is no such file.');
  const head = await readBytes(path, HEAD_BYTES).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`The file cannot be read (${error.code}).`);
  });
  const format = isTorchFile(path, head) ? 'torch' : modelFormatOf(path, head);
  if (!format) throw new NotAModel(whyNoModel(path, head));
  const limit = format === 'lightgbm' || /\.json$/i.test(path) ? MAX_TEXT_BYTES : MAX_MODEL_BYTES;
  if (stats.size > limit) throw tooLarge('The file', limit);
  return { path: resolve(path), format, folders: foldersAround(path) };
}

function whyNoModel(path: string, head: Uint8Array): string {
  if (path.endsWith('.py')) return 'Name the function that scores a DataFrame, as in module.py:function.';
  if (head.length === 0) return 'The file is empty.';
  return new TextDecoder().decode(head).startsWith('version https://git-lfs')
    ? 'This is a Git LFS pointer. Fetch the model with "git lfs pull".'
    : 'This is no model that Evenhand reads: pickle (protocol 2 to 5), joblib, skops, XGBoost, LightGBM, CatBoost, ONNX, Keras, PyTorch or MLflow.';
}

/** Resolves links first, so that neither `..` nor a link leads out of the folder. */
async function insideFolder(folder: string, path: string): Promise<string> {
  const target = await realpath(resolve(folder, path)).catch(() => undefined);
  if (!target) throw new InputError(`${MANIFEST_FILE} names "${path}", which is not there.`);
  if (!isInside(await realpath(folder), target)) {
    throw new InputError(`${MANIFEST_FILE} names "${path}", which is outside the model's folder.`);
  }
  return resolve(folder, path);
}

async function locate(path: string): Promise<ModelFile> {
  const named = functionOf(path);
  if (named && !(await exists(named.file))) throw new InputError('There is no such file.');
  if (named)
    return {
      path: resolve(named.file),
      format: 'function',
      function: named.name,
      folders: foldersAround(named.file),
    };
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  if (!isFolder && basename(path) !== MANIFEST_FILE) return identify(path);
  const folder = isFolder ? path : dirname(path);
  const manifestPath = join(folder, MANIFEST_FILE);
  if (isFolder && !(await exists(manifestPath)))
    throw new NotAModel(`The folder has no ${MANIFEST_FILE} file.`);
  const { MAX_MANIFEST_BYTES, readManifest } = await import('../formats/mlflow/manifest');
  const text = await readText(manifestPath, MAX_MANIFEST_BYTES);
  const manifest = await Promise.resolve(text).then(readManifest).catch(refusal);
  if (manifest instanceof InputError) {
    if (!hasPyfuncFlavor(text)) throw manifest;
    return { path: resolve(folder), format: 'pyfunc', folders: foldersAround(folder) };
  }
  const { modelFile, codeFolder, ...facts } = manifest;
  const file = await identify(await insideFolder(folder, modelFile));
  const code = codeFolder ? [await insideFolder(folder, codeFolder)] : [];
  return { ...file, ...facts, folders: [...code, ...file.folders] };
}

type Reader = (file: ModelFile, options: ReadOptions, threads: number) => Promise<Model>;

/** For a file that holds one model, which goes to Python whole if `read` cannot take it. */
const orInPython =
  (read: Reader): Reader =>
  (file, options, threads) => {
    const { fallback } = options;
    return nativeOr(() => read(file, options, threads), fallback && (() => fallback.model([0])));
  };

const onlyInPython = (what: string) => orInPython(() => Promise.reject(new NeedsPython(what)));

const pickles = () => import('../formats/sklearn/read');

const readKeras = async (bytes: Uint8Array, threads: number) =>
  (await import('./onnx')).loadKeras(bytes, threads);

/** Each reader is imported when its format is met, so that a command starts sooner. */
const READERS: Record<BridgedFile['format'], Reader> = {
  pickle: ({ path }, options, threads) =>
    withFileSource(path, async (source) =>
      (await pickles()).readPickledModel(source, { ...options, keras: (bytes) => readKeras(bytes, threads) }),
    ),
  xgboost: orInPython(async ({ path, allRounds }, { sparse, isRounded }) => {
    const { readXgboost } = await import('../formats/xgboost/read');
    return readXgboost(await readFile(path), { sparse, isRounded, allRounds });
  }),
  lightgbm: orInPython(async ({ path }) => {
    const { readLightgbm } = await import('../formats/lightgbm/read');
    return readLightgbm(await readFile(path, 'utf8'));
  }),
  catboost: orInPython(async ({ path }) => {
    const { readCatboost } = await import('../formats/catboost/read');
    return readCatboost(await readFile(path));
  }),
  onnx: orInPython(async ({ path, decisions }, _options, threads) => {
    const { loadOnnx } = await import('./onnx');
    return loadOnnx(path, { threads, decisions });
  }),
  keras: orInPython(async ({ path }, _options, threads) => readKeras(await readFile(path), threads)),
  torch: onlyInPython('a PyTorch model'),
  function: onlyInPython('a Python function'),
  pyfunc: onlyInPython("an MLflow model's Python function"),
  mlflow: () => Promise.reject(new InputError(`${MANIFEST_FILE} names itself as the model.`)),
};

/** Undefined unless the file is an ONNX model of images or texts. */
async function readMedia(file: ModelFile, options: LoadOptions, releases: (() => void)[]) {
  if (file.format !== 'onnx' || options.pixelColumns) return undefined;
  if (!(await import('./media/medium')).mediumOfFile(file.path)) return undefined;
  const network =
    options.network ?? (await (await import('./media/network')).loadNetwork(file.path, options));
  if (!options.network) releases.push(() => network.graph.dispose());
  return (await import('./media/model')).modelOfNetwork(network, options);
}

/** `path` is a model file, an MLflow folder or its MLmodel file. See docs/pickles.md. */
export async function loadModel(path: string, options: LoadOptions): Promise<Model> {
  const {
    preprocessors = [],
    python,
    features,
    takesArray,
    sample,
    bare,
    isFloat32,
    isRounded,
    threads,
  } = options;
  const releases: (() => void)[] = [];
  const dispose = () => releases.splice(0).forEach((release) => release());
  const steps: { path: string; step: Preprocessor }[] = [];

  const optionsFor = (file: ModelFile): ReadOptions => {
    const sparse = steps.at(-1)?.step.sparse ?? options.sparse ?? false;
    const native = { sparse, isFloat32, isRounded, bare, decisions: file.decisions };
    if (python === undefined) return native;
    const start = () => {
      const child = new PythonProcess(python, threads);
      releases.push(() => child.stop());
      return child;
    };
    const inputNames = file.inputNames ?? (steps.length === 0 ? features : undefined);
    return {
      ...native,
      fallback: pythonFallback(start, { ...file, inputNames, takesArray, sample }),
    };
  };

  try {
    for (const stepPath of preprocessors) {
      const step = await blaming(stepPath, async () => {
        const file = await identify(stepPath);
        // Read whole, because it is put to use only once the model is there.
        return (await pickles()).readPickledPreprocessor(
          sourceOfChunks([await readFile(file.path)]),
          basename(file.path).replace(/\..*/, ''),
          optionsFor(file),
        );
      });
      steps.push({ path: stepPath, step });
    }
    let model = await blaming(path, async () => {
      const file = { ...(await locate(path)), decisions: options.decisions };
      const read =
        (await readMedia(file, options, releases)) ??
        (await READERS[file.format](file, optionsFor(file), threads));
      releases.push(() => read.dispose?.());
      return withInputNames(read, file.inputNames ?? []);
    });
    for (const { path, step } of steps.toReversed()) model = await blaming(path, () => step.precede(model));
    return { ...withoutUnusedInputs(model), dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}
