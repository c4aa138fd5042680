import { basename, dirname, join } from 'node:path';
import { blaming, InputError, messageOf } from '../../core/errors';
import { exists, readText } from '../files';

const FILE_NAMES = {
  config: 'config.json',
  preprocessor: 'preprocessor_config.json',
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
};
const MAX_SIDE_FILE_BYTES = 128 * 2 ** 20;

type Kind = keyof typeof FILE_NAMES;
const KINDS = Object.keys(FILE_NAMES) as Kind[];
export type Json = Readonly<Record<string, unknown>>;
export type SideFiles = { readonly [Name in Kind]?: Json };

/** Beside the model or one folder up, since Hugging Face keeps the graphs in `onnx/`. */
async function locate(model: string, kind: Kind): Promise<string | undefined> {
  for (const folder of [dirname(model), dirname(dirname(model))])
    if (await exists(join(folder, FILE_NAMES[kind]))) return join(folder, FILE_NAMES[kind]);
  return undefined;
}

export async function sideFilePaths(model: string): Promise<string[]> {
  const paths = await Promise.all(KINDS.map((kind) => locate(model, kind)));
  return paths.filter((path) => path !== undefined);
}

function parseObject(text: string): Json {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`This is not valid JSON (${messageOf(error)}).`);
  }
  if (typeof value === 'object' && value !== null) return value as Json;
  throw new InputError('This holds no JSON object.');
}

export async function readSideFiles(model: string, kinds = KINDS): Promise<SideFiles> {
  const files: { [Name in Kind]?: Json } = {};
  for (const kind of kinds) {
    const path = await locate(model, kind);
    if (path !== undefined)
      files[kind] = await blaming(basename(path), async () =>
        parseObject(await readText(path, MAX_SIDE_FILE_BYTES)),
      );
  }
  return files;
}

/** transformers' `id2label`, or timm's `label_names`. Placeholders such as LABEL_0 name nothing. */
export function classNamesIn({ config }: SideFiles): string[] | undefined {
  const listed = config?.id2label ?? config?.label_names;
  // Keys that are whole numbers come in ascending order.
  const names = typeof listed === 'object' && listed !== null ? Object.values(listed).map(String) : [];
  return names.every((name, index) => name === `LABEL_${index}`) ? undefined : names;
}
