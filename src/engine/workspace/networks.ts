import { dirname } from 'node:path';
import { InputError } from '../../core/errors';
import type { NetworkSpec } from '../../features/media/contract';
import type { Scope } from '../../protocol/workspace';
import { exists } from '../../runtime/files';
import { findFiles } from '../../runtime/find-files';
import { sideFilePaths } from '../../runtime/media/side-files';
import type { Handler } from '../request';
import { mediumOf } from './catalogue';
import { configFor } from './read-config';

/** Undefined for any other kind of model. What an audit says of the model holds wherever it is used. */
export async function networkSpec(
  model: string,
  { root, overrides }: Scope,
): Promise<NetworkSpec | undefined> {
  const medium = await mediumOf(model);
  if (!medium) return undefined;
  const configs = [await configFor(dirname(model), root), await configFor(root, root)];
  const stated = configs.flatMap(({ specs }) => specs).filter((spec) => spec.model === model);
  const setting = <Key extends 'image' | 'classes' | 'seed'>(key: Key) =>
    overrides?.[key] ?? stated.find((spec) => spec[key] !== undefined)?.[key];
  const sideFiles = await sideFilePaths(model);
  return {
    model,
    medium,
    sideFiles,
    image: setting('image'),
    classes: setting('classes'),
    seed: setting('seed'),
  };
}

export const findNetworks: Handler<'findNetworks'> = async ({ medium, ...scope }) => {
  const named = scope.overrides?.model;
  if (named !== undefined && !(await exists(named))) throw new InputError(`${named}: There is no such file.`);
  const configured = (await configFor(scope.root, scope.root)).specs.flatMap(({ model }) => model ?? []);
  const models = named === undefined ? [...configured, ...(await findFiles(scope.root)).models] : [named];
  const specs = await Promise.all([...new Set(models)].map((model) => networkSpec(model, scope)));
  const fitting = specs.filter((spec): spec is NetworkSpec => spec?.medium === medium);
  if (fitting.length > 0) return fitting;
  const { whyNoTextModel } = await import('../../runtime/media/medium');
  for (const model of medium === 'text' ? models.filter((path) => /\.onnx$/i.test(path)) : []) {
    const why = whyNoTextModel(model);
    if (why) throw new InputError(`${model}: ${why}`);
  }
  if (named === undefined) return [];
  throw new InputError(`${named}: This is not an ONNX model that takes ${medium}s.`);
};
