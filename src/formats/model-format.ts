import { constants, unzipSync } from 'node:zlib';
import { compressionOf, startsAsPickle, startsAsZip, type Compression } from './pickle/signatures';

/** `pickle` stands for joblib and skops too. */
export type ModelFormat = 'pickle' | 'mlflow' | 'xgboost' | 'lightgbm' | 'catboost' | 'onnx' | 'keras';

/** Worth a look in a workspace search. MLflow folders are found by their `MLmodel` file instead. */
export const MODEL_EXTENSIONS: readonly string[] = [
  ...['pkl', 'pickle', 'joblib', 'sav', 'skops', 'gz', 'z', 'bz2', 'xz', 'lzma', 'lz4'],
  ...['json', 'ubj', 'xgb', 'bst', 'model', 'bin', 'txt', 'lgb', 'cbm', 'onnx', 'keras', 'h5'],
];

export const MANIFEST_FILE = 'MLmodel';
export const HEAD_BYTES = 4096;
const COMPRESSED_DATA = /\.(csv|tsv|txt|json|jsonl|ndjson|parquet|data|log|sql|tar)\.\w+$/i;

const OPENINGS: [ModelFormat, RegExp][] = [
  // JSON, or UBJSON with a key's length before it; then the binary format that older releases wrote.
  ['xgboost', /^\s*\{(\s*"|[LlIiU].{1,8})(learner|Config)("\s*:\s*)?\{|^binf/s],
  ['lightgbm', /^tree\r?\nversion=v\d/],
  ['catboost', /^\s*\{\s*"(ctr_data|features_info|model_info|oblivious_trees|scale_and_bias)"\s*:|^CBM1/],
];

/** The other compressions give nothing out before a whole block is in, so there the name has to do. */
function mayHoldPickle(fileName: string, head: Uint8Array, compression: Compression): boolean {
  if (compression !== 'zlib' && compression !== 'gzip') return !COMPRESSED_DATA.test(fileName);
  try {
    return startsAsPickle(unzipSync(head.subarray(0, HEAD_BYTES), { finishFlush: constants.Z_SYNC_FLUSH }));
  } catch {
    return /\.(pkl|pickle|joblib)\b/i.test(fileName);
  }
}

/** The kind of model in a file, from its name and first 4 KB; undefined when it is no model. */
export function modelFormatOf(fileName: string, head: Uint8Array): ModelFormat | undefined {
  if (/(^|[\\/])MLmodel$/.test(fileName)) return 'mlflow';
  if (startsAsPickle(head) || (startsAsZip(head) && /\.skops$/i.test(fileName))) return 'pickle';
  const compression = compressionOf(head);
  if (compression) return mayHoldPickle(fileName, head, compression) ? 'pickle' : undefined;
  const text = new TextDecoder().decode(head.subarray(0, HEAD_BYTES));
  const opening = OPENINGS.find(([, pattern]) => pattern.test(text));
  if (opening) return opening[0];
  // These have no mark of their own: ONNX is bare protobuf, and Keras uses zip or HDF5.
  if (/\.onnx$/i.test(fileName)) return 'onnx';
  return /\.(keras|h5|hdf5)$/i.test(fileName) && /^(PK|.HDF)/.test(text) ? 'keras' : undefined;
}
