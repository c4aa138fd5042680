#!/usr/bin/env node
// The command line's entry. Compiling its bundle is a sixth of a short command, so the build saves V8's bytecode.
import { readFileSync } from 'node:fs';
import { compileBundle, BYTECODE, runBundle } from './bundle';

function savedBytecode(): Buffer | undefined {
  try {
    return readFileSync(BYTECODE);
  } catch {
    // Another version of Node built it, or it came in the extension.
    return undefined;
  }
}

runBundle(compileBundle(savedBytecode()));
