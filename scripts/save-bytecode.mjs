// Saves the command line's bytecode. V8 compiles a function when it is first called, so this runs some commands.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { BYTECODE, compileBundle, runBundle } from '../src/cli/bundle';

const COMMANDS = ['audit', 'proxies', 'explain --summary'];

async function save() {
  const script = compileBundle();
  for (const command of COMMANDS) {
    process.argv.splice(2, Infinity, ...`${command} examples/hiring --threads 1`.split(' '));
    runBundle(script);
    await once(process, 'beforeExit');
  }
  writeFileSync(BYTECODE, script.createCachedData());
}

void save();
