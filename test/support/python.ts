import { execFileSync } from 'node:child_process';

export const python = process.env.EVENHAND_TEST_PYTHON;

const RUNNER = `
import contextlib, io, json, os, sys, traceback, warnings
warnings.simplefilter("ignore")
results = []
for path, wanted in json.load(sys.stdin):
    os.chdir(os.path.dirname(path))
    scope = {"__name__": "__main__"}
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(open(path).read(), path, "exec"), scope)
        results.append(eval(wanted, scope))
    except Exception:
        results.append(traceback.format_exc())
print(json.dumps(results))`;

/** Runs scripts in one process, each in its folder. Gives an expression's value after each, or else its traceback. */
export function runScripts(scripts: readonly (readonly [path: string, expression: string])[]): any[] {
  const env = { ...process.env, OMP_NUM_THREADS: '1' };
  const output = execFileSync(python!, ['-c', RUNNER], {
    input: JSON.stringify(scripts),
    env,
    encoding: 'utf8',
  });
  return JSON.parse(output.trim().split('\n').at(-1)!);
}
