import { sep } from 'node:path';
import { MODEL_EXTENSIONS } from '../formats/model-format';
import { DATA_EXTENSIONS } from '../formats/table/options';

/** The endings of every file that can bear on an audit; `evenhand.json` is among the JSON files. */
export const RELEVANT_ENDINGS = [
  'MLmodel',
  ...new Set(
    ['py', 'ipynb', 'yaml', 'yml', 'toml', 'npy', ...MODEL_EXTENSIONS, ...DATA_EXTENSIONS].map(
      (ending) => `.${ending}`,
    ),
  ),
];

/** Other people's code and data. Hidden folders are skipped too. */
export const SKIPPED_FOLDERS = [
  'node_modules',
  'site-packages',
  'dist-packages',
  '__pycache__',
  'venv',
  'catboost_info',
];

/** An observation arrives, and goes, as a whole folder. */
const OBSERVATION = /(^|[\\/])\.evenhand([\\/]observed([\\/]\w+([\\/]observation\.json)?)?)?$/;

export const isRelevant = (relativePath: string): boolean =>
  OBSERVATION.test(relativePath) ||
  (RELEVANT_ENDINGS.some((ending) => relativePath.toLowerCase().endsWith(ending.toLowerCase())) &&
    !relativePath.split(/[\\/]/).some((part) => part.startsWith('.') || SKIPPED_FOLDERS.includes(part)));

/** For resolved paths. By their text, since `path.relative` is too slow to run on every file event. */
export const isInside = (folder: string, path: string): boolean =>
  path.startsWith(folder) &&
  (path.length === folder.length ||
    [path[folder.length], folder.at(-1)].some((mark) => mark === sep || mark === '/'));
