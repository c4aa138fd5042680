// OmegaConf's and Hydra's settings, as the dictionaries that they hold.
import { posix } from 'node:path';
import { aliases, Call, type Functions } from '../run/call';
import type { Machine } from '../run/machine';
import { importModule } from '../run/imports';
import { callValue, getAttribute } from '../run/members';
import { joinPaths } from '../run/paths';
import { entriesOf, NativeFunction, Text, textOf, truthOf, type Value } from '../run/values';
import { OpenFile } from './saving';
import { parsedFile, parseYaml, valueOf } from './settings';

type Tree = Map<unknown, unknown>;

const DEEPEST = 8;
const INTERPOLATION = /\$\{([^${}]+)\}/g;

const isTree = (value: unknown): value is Tree => value instanceof Map;

function merged(base: Tree, over: Tree): Tree {
  const all = new Map(base);
  for (const [key, value] of over) {
    const old = all.get(key);
    all.set(key, isTree(old) && isTree(value) ? merged(old, value) : value);
  }
  return all;
}

/** Fills in `${a.b}`, the working directory and the default of an environment variable. Undefined for any other. */
function resolved(machine: Machine, value: unknown, root: Tree, depth = 0): unknown {
  machine.step();
  const inner = (item: unknown, next = depth) => resolved(machine, item, root, next);
  if (Array.isArray(value)) return value.map((item) => inner(item));
  if (isTree(value)) return new Map([...value].map(([key, item]) => [key, inner(item)]));
  if (typeof value !== 'string' || !value.includes('${')) return value;
  const lookUp = (key: string): unknown => {
    if (/^(hydra:runtime\.cwd|oc\.env:PROJECT_ROOT)$/.test(key)) return '.';
    if (key.startsWith('oc.env:')) return key.split(',').at(1)?.trim();
    const found = key.split('.').reduce<unknown>((at, part) => (isTree(at) ? at.get(part) : undefined), root);
    return depth < DEEPEST ? inner(found, depth + 1) : undefined;
  };
  const whole = /^\$\{([^${}]+)\}$/.exec(value);
  if (whole) return lookUp(whole[1]);
  const text = value.replace(INTERPOLATION, (written, key: string) => {
    const found = lookUp(key);
    return typeof found === 'string' || typeof found === 'number' ? String(found) : written;
  });
  return text.includes('${') || text.length > 1000 ? undefined : text;
}

/** A config with those of its defaults list. Each goes under its group, and without `_self_` the config itself comes last. */
function composed(machine: Machine, folder: string, name: string, depth = 0): Tree | undefined {
  machine.step(20);
  const file = new OpenFile(joinPaths([folder, /\.ya?ml$/.test(name) ? name : `${name}.yaml`]));
  const own = parsedFile(machine, file, parseYaml);
  if (!isTree(own) || depth > DEEPEST) return undefined;
  const listed = own.get('defaults');
  const defaults: unknown[] = Array.isArray(listed) ? listed : [];
  own.delete('defaults');
  return [...defaults, ...(defaults.includes('_self_') ? [] : ['_self_'])].reduce<Tree>((all, entry) => {
    if (entry === '_self_') return merged(all, own);
    const [group, option] = isTree(entry)
      ? ([...entry][0] ?? [])
      : [posix.dirname(String(entry)), posix.basename(String(entry))];
    if (typeof group !== 'string' || typeof option !== 'string' || /^(override )?hydra\//.test(group))
      return all;
    const path = group.replace(/^(optional|override) /, '');
    const place = joinPaths([folder, path]);
    const part = composed(machine, place, option, depth + 1);
    const isGlobal = new OpenFile(`${place}/${option}.yaml`)
      .contents(machine)
      ?.value.includes('@package _global_');
    const keys = isGlobal || path === '.' ? [] : path.split('/');
    return part
      ? merged(
          all,
          keys.reduceRight<Tree>((tree, key) => new Map([[key, tree]]), part),
        )
      : all;
  }, new Map());
}

const settingsOf = ({ machine, name }: Call, tree: unknown): Value =>
  isTree(tree) ? valueOf(machine, resolved(machine, tree, tree)) : machine.unknown(`${name}()`);

/** The folder that `hydra.initialize` has named. */
const folders = new WeakMap<Machine, string>();

/** Calls what `_target_` names, with the other keys as arguments. */
function instantiated(call: Call, config: Value | undefined): Value | undefined {
  const { machine } = call;
  const entries = new Map(entriesOf(config)?.map(([key, value]) => [textOf(key) ?? '', value]));
  const target = textOf(entries.get('_target_'));
  if (target === undefined) return undefined;
  const own = [...entries].flatMap(([key, value]) =>
    /^_\w+_$/.test(key) ? [] : [[key, instantiated(call.with([], new Map()), value) ?? value] as const],
  );
  const name = target.slice(target.lastIndexOf('.') + 1);
  const callee = getAttribute(
    machine,
    importModule(machine, target.slice(0, -name.length - 1)),
    new Text(name),
  );
  return callValue(callee, new Call(machine, name, call.args.slice(1), new Map([...own, ...call.keywords])));
}

export const HYDRA: Functions = {
  'omegaconf.load'(call) {
    const [file] = call.args;
    const opened = file instanceof Text ? new OpenFile(file.value) : file;
    return settingsOf(call, opened instanceof OpenFile && parsedFile(call.machine, opened, parseYaml));
  },
  ...aliases(
    'omegaconf.create omegaconf.to_container omegaconf.to_object omegaconf.DictConfig box.Box box.ConfigBox munch.Munch munch.munchify easydict.EasyDict hydra.to_absolute_path',
    ({ args: [value] }: Call) => value,
  ),
  'hydra.get_original_cwd': () => new Text('.'),
  'hydra.main'(call) {
    const config = composed(
      call.machine,
      call.text(0, 'config_path') ?? '.',
      call.text(1, 'config_name') ?? '',
    );
    return new NativeFunction(() => settingsOf(call, config));
  },
  ...aliases('hydra.initialize hydra.initialize_config_dir', (call: Call) => {
    folders.set(call.machine, call.text(0, 'config_path', 'config_dir') ?? '.');
    return null;
  }),
  'hydra.compose': (call) =>
    settingsOf(
      call,
      truthOf(call.get(1, 'overrides') ?? null) === false &&
        composed(call.machine, folders.get(call.machine) ?? '.', call.text(0, 'config_name') ?? ''),
    ),
  'hydra.instantiate': (call) => instantiated(call, call.args[0]),
};
