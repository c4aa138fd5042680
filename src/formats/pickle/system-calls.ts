import { InputError } from '../../core/errors';
import { corrupt } from './limits';
import { PyName } from './values';

const SYSTEM_MODULES = new Set([
  ...['os', 'posix', 'nt', 'sys', 'subprocess', '_posixsubprocess', '_winapi', 'commands', 'popen2', 'pty'],
  ...['shutil', 'socket', '_socket', 'webbrowser', 'ctypes', '_ctypes', 'multiprocessing', 'asyncio'],
  ...['importlib', 'pkgutil', 'runpy', 'code', 'marshal', 'pdb', 'bdb', 'timeit', 'cProfile', 'pip'],
]);
const SYSTEM_BUILTINS = new Set(['eval', 'exec', 'execfile', 'compile', 'open', '__import__', 'breakpoint']);
const BUILTIN_MODULES = new Set(['builtins', '__builtin__', 'io', '_io']);
const MAX_NAME_LENGTH = 1000;

/**
 * We never call what a file names, so this is not what keeps reading safe. It keeps a file that is
 * plainly no model from being offered to the user's Python.
 */
export function screenedName(module: string, name: string): PyName {
  if (module.length + name.length > MAX_NAME_LENGTH) throw corrupt('it has an overlong class name');
  // A dotted name reaches through another module's imports, as `os.system` in `logging` does.
  const path = [module.split('.', 1)[0], ...name.split('.')];
  const isSystemCall = path
    .slice(0, -1)
    .some(
      (part, at) =>
        SYSTEM_MODULES.has(part) || (BUILTIN_MODULES.has(part) && SYSTEM_BUILTINS.has(path[at + 1])),
    );
  if (isSystemCall) {
    throw new InputError(
      `The file names the system call ${module}.${name}, which no model needs. Nothing was run. Do not load it in Python.`,
    );
  }
  return new PyName(module, name);
}
