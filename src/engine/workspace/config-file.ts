import { dirname, relative, resolve } from 'node:path';
import { EMPTY_CONFIG, withAuditChanged } from '../../config/edit';
import { CONFIG_FILE } from '../../config/file-name';
import { parseConfig } from '../../config/parse';
import { withPaths } from '../../config/paths';
import type { AuditSpec } from '../../config/spec';
import { blaming, InputError } from '../../core/errors';
import type { Plan } from '../../protocol/workspace';
import { readText, updateText } from '../../runtime/files';
import { nearest } from '../../runtime/find-files';
import type { Handler } from '../request';

const MAX_CONFIG_BYTES = 2 ** 20;

/** A config file's audits, with absolute paths. */
const specsIn = (file: string, text: string): AuditSpec[] =>
  parseConfig(text).audits.map((spec) => withPaths(spec, (path) => resolve(dirname(file), path)));

export const readConfig = (file: string): Promise<AuditSpec[]> =>
  blaming(file, async () => specsIn(file, await readText(file, MAX_CONFIG_BYTES)));

const SHARED_KEYS = [
  'read',
  'join',
  'count',
  'weight',
  'bands',
  'tolerance',
  'seed',
  'criterion',
  'legitimate',
  'protected',
] as const;

const sharedSettings = (spec: AuditSpec): AuditSpec =>
  Object.fromEntries(SHARED_KEYS.map((key) => [key, spec[key]]));

/** What it takes to find the same audit again, with what it took over from another. The rest follows the script as it changes. */
function recordOf({ audit, config, guessed }: Plan): AuditSpec {
  const { data, model, script, score, prediction } = audit;
  const settled = Object.fromEntries(guessed.map((key) => [key, audit[key]]));
  const record =
    config.index === undefined
      ? {
          script,
          data,
          model,
          score,
          prediction,
          label: audit.label,
          adverse: audit.adverse,
          positive: audit.positive,
          ...sharedSettings(audit),
          ...settled,
        }
      : settled;
  return withPaths(record, (path) => relative(dirname(config.file), path).replaceAll('\\', '/'));
}

/** The plan's place in the file as it is now, which the user may have edited since the plan was made. */
function indexOf({ audit, config }: Plan, specs: readonly AuditSpec[]): number {
  const describes = (spec?: AuditSpec) =>
    spec !== undefined &&
    (['name', 'model', 'script', 'data', 'score', 'prediction'] as const).every(
      (key) => spec[key] === undefined || spec[key] === audit[key],
    );
  if (config.index === undefined) return specs.some(describes) ? specs.findIndex(describes) : specs.length;
  if (describes(specs[config.index])) return config.index;
  throw new InputError('The file has changed meanwhile. Try again.');
}

export const savePlan: Handler<'savePlan'> = async ({ plan, changes }) => {
  const { file } = plan.config;
  await updateText(file, MAX_CONFIG_BYTES, (text) => {
    const index = indexOf(plan, text === undefined ? [] : specsIn(file, text));
    return withAuditChanged(text ?? EMPTY_CONFIG, index, { ...recordOf(plan), ...changes });
  });
  return null;
};

export interface Configured {
  readonly file: string;
  readonly specs: readonly AuditSpec[];
}

/** The config nearest above `folder`; where there is none, the root's, which does not exist yet. */
export async function configFor(folder: string, root: string): Promise<Configured> {
  const file = await nearest(CONFIG_FILE, folder, root);
  return file === undefined
    ? { file: resolve(root, CONFIG_FILE), specs: [] }
    : { file, specs: await readConfig(file) };
}

/** What a person has settled about a data file holds for every model of it. */
export function settledAbout(data: string, label: string | undefined, { specs }: Configured): AuditSpec {
  const sibling = specs.find((spec) => spec.data === data);
  if (!sibling) return {};
  const { positive, adverse = false } = sibling;
  const sameLabel = label === undefined || label === sibling.label;
  return { ...sharedSettings(sibling), ...(sameLabel && { label: sibling.label, positive, adverse }) };
}
