import { posix } from 'node:path';
import { formatOfName } from '../../formats/table/options';
import { aliases, type Call, type Functions, type Methods } from '../run/call';
import type { Machine } from '../run/machine';
import { joinPaths, locatePath, parentOf } from '../run/paths';
import { allKnown, pathPartOf, Text, type Value } from '../run/values';
import { OpenFile, save } from './saving';

export function pathAttribute(machine: Machine, text: Text, name: string): Value | undefined {
  // An Enum's member is its value to us.
  if (name === 'value') return text;
  let path = text.value;
  if (name === 'parent') return new Text(parentOf(path));
  if (name === 'parents') return machine.list([1, 2, 3, 4, 5].map(() => new Text((path = parentOf(path)))));
  const { base, name: stem, ext } = posix.parse(path);
  const part = name === 'name' ? base : name === 'stem' ? stem : name === 'suffix' ? ext : undefined;
  return part === undefined ? undefined : new Text(part);
}

function joined(parts: readonly Value[]): Text | undefined {
  const texts = allKnown(parts.map(pathPartOf));
  return texts && new Text(joinPaths(texts));
}

/** We know only of data files, and only that they are there. */
function exists(path: string | undefined, { machine }: Call): true | undefined {
  if (path === undefined || !(formatOfName(path) ?? /\.(data|test)$/.test(path))) return undefined;
  return machine.environment.header({ ...locatePath(path), options: {} }) && true;
}

export const PATH_METHODS: Methods<string> = {
  ...aliases('exists is_file', exists),
  ...aliases('resolve absolute expanduser as_posix', (path: string) => new Text(path)),
  joinpath: (path, { args }) => joined([new Text(path), ...args]),
  with_name: (path, { args }) => joined([new Text(parentOf(path)), ...args]),
  with_suffix: (path, call) =>
    call.text(0) === undefined
      ? undefined
      : new Text(path.slice(0, path.length - posix.extname(path).length) + call.text(0)),
  open: (path) => new OpenFile(path),
  write_bytes: (path, { machine, args }) => save(machine, args[0], new Text(path)),
  read_text: (path) => new OpenFile(path),
  // An upload's contents.
  decode: (path) => new Text(path),
};

export const PATHS: Functions = {
  ...aliases('pathlib.Path pathlib.PurePath os.join', ({ args }: Call) => joined(args)),
  ...aliases('os.abspath os.realpath os.normpath os.expanduser os.fspath', ({ args }: Call) => args[0]),
  // Paths are tried from each folder above the script, so a project's root needs no finding.
  ...aliases(
    'os.getcwd pathlib.cwd rootutils.find_root rootutils.setup_root pyrootutils.setup_root',
    () => new Text('.'),
  ),
  ...aliases('pyprojroot.here from_root.from_root', ({ args }: Call) => joined(args)),
  ...aliases('os.exists os.isfile', (call: Call) => exists(call.text(0), call)),
  'os.dirname': (call) => (call.text(0) === undefined ? undefined : new Text(parentOf(call.text(0)!))),
  // As with command-line options, we follow the default.
  ...aliases('os.getenv os.environ.get', (call: Call) => call.get(1, 'default')),
  ...aliases('builtins.open gzip.open io.open', (call: Call) => {
    const path = call.text(0, 'file');
    return path === undefined ? call.machine.inert('open()') : new OpenFile(path);
  }),
};
