import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** main.ts and all that it imports. It is CommonJS, since Node 20 takes no saved bytecode for an ES module. */
const BUNDLE = join(__dirname, 'commands.cjs');

/** Bytecode suits one version of V8, which compiles afresh if it is handed another's. */
export const BYTECODE = join(__dirname, `commands-${process.versions.v8}-${process.arch}.bytecode`);

export const compileBundle = (cachedData?: Buffer): Script =>
  new Script(`(function (require, __filename, __dirname) {${readFileSync(BUNDLE, 'utf8')}\n})`, {
    filename: BUNDLE,
    cachedData,
  });

/** Runs the command in `process.argv`. */
export function runBundle(script: Script): void {
  const main = script.runInThisContext() as (load: NodeJS.Require, file: string, folder: string) => void;
  main(require, BUNDLE, __dirname);
}
