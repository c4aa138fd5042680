// Where the two formats keep the architecture and each layer's weights.
import { unzipSync } from 'fflate';
import type { Group } from 'jsfive';
import { InputError, messageOf } from '../../core/errors';
import { corrupt, parseJson } from '../booster/validate';
import { NeedsPython } from '../needs-python';
import { NotAModel } from '../not-a-model';
import { tooLarge } from '../pickle/limits';
import { startsAsZip } from '../pickle/signatures';
import { nameOf, readLayer, type Layer } from './config';
import { Hdf5, type Weights } from './hdf5';

const MOST_BYTES = { 'config.json': 20_000_000, 'model.weights.h5': 1_000_000_000 };

/** A layer, and how many of its class come before it in its model. */
export type Placed = readonly [layer: Layer, earlier: number];

export interface Saved {
  readonly model: Layer;
  readonly compiled: unknown;
  /** `route` leads through any inner models to the layer. */
  weightsOf(this: void, route: readonly Placed[]): Weights[];
}

function readH5(file: Hdf5): Saved {
  const [model, compiled] = ['model_config', 'training_config'].map((name) => {
    const text = file.root.attrs[name];
    return typeof text === 'string' ? parseJson(new TextEncoder().encode(text)) : undefined;
  });
  if (!model)
    throw new NotAModel('The file holds data or bare weights. Save the whole model with model.save().');
  return {
    model: readLayer(model),
    compiled,
    weightsOf(route) {
      const group = file.group(file.group(file.root, 'model_weights'), nameOf(route[0][0]));
      const names = [group.attrs.weight_names ?? []].flat().map(String);
      // An inner model lists the weights of all its layers together.
      const own = nameOf(route.at(-1)![0]);
      return names
        .filter((name) => route.length === 1 || name.split('/').at(-2) === own)
        .map((name) => file.weights(group, name));
    },
  };
}

const snakeCase = (name: string) =>
  name
    .replace(/(.)([A-Z][a-z]+)/g, '$1_$2')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();

/** Groups go by class and a number, which in some releases skips. On Windows, Keras 2 joined names with a backslash. */
function groupOf(file: Hdf5, model: Group, [layer, earlier]: Placed): Group {
  const lists = /^(layers|_layer_checkpoint_dependencies)$/;
  const candidates = model.keys.flatMap((key) =>
    lists.test(key) ? file.group(model, key).keys.map((name) => `${key}/${name}`) : key,
  );
  const numbered = candidates.flatMap((path) => {
    const [, type, number = 0] = /^[^\\/]+[\\/]([^\\/]+?)(?:_(\d+))?$/.exec(path) ?? [];
    return type === snakeCase(layer.class_name) ? { path, number: Number(number) } : [];
  });
  const found = numbered.sort((a, b) => a.number - b.number).at(earlier);
  if (!found) throw corrupt(`it lacks the weights of "${nameOf(layer)}"`);
  return file.group(model, found.path);
}

function unpack(bytes: Uint8Array) {
  try {
    return unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (name === 'model.weights.json') throw new NeedsPython('a Keras model saved in shards');
        if (name !== 'config.json' && name !== 'model.weights.h5') return false;
        if (Math.max(size, originalSize) > MOST_BYTES[name]) throw tooLarge(name, MOST_BYTES[name]);
        return true;
      },
    });
  } catch (error) {
    throw error instanceof InputError ? error : corrupt(`it is no Keras archive (${messageOf(error)})`);
  }
}

/** Hands `use` a .keras or .h5 file's contents, which are valid only while it runs. */
export function withSaved<Result>(bytes: Uint8Array, use: (saved: Saved) => Result): Result {
  if (!startsAsZip(bytes)) return Hdf5.read(bytes, (file) => use(readH5(file)));
  const { 'config.json': config, 'model.weights.h5': weights } = unpack(bytes) as Partial<
    Record<string, Uint8Array>
  >;
  if (!config || !weights) throw corrupt('it lacks config.json or model.weights.h5');
  const saved = parseJson(config);
  const model = readLayer(saved);
  return Hdf5.read(weights, (file) =>
    use({
      model,
      compiled: (saved as { compile_config?: unknown }).compile_config,
      weightsOf(route) {
        const layer = route.reduce((group, placed) => groupOf(file, group, placed), file.root);
        const variables = file.group(layer, 'vars');
        return variables.keys.map((_, at) => file.weights(variables, `${at}`));
      },
    }),
  );
}
