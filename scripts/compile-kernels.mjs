// Compiles each `assembly/index.ts` under src to WebAssembly, kept as bytes in `kernel.generated.ts` beside its folder.

import { readFileSync, writeFileSync, existsSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';

const root = join(dirname(fileURLToPath(import.meta.url)), '..');
// Warning 112 is about v128 in the signatures of exports, and fires on those between source files too.
const OPTIONS = [
  '-O3',
  '--runtime',
  'stub',
  '--enable',
  'simd',
  '--noAssert',
  '--disableWarning',
  '112',
  '--use',
  'abort=',
];

const sources = globSync('src/**/assembly/*.ts', { cwd: root }).sort();
const hash = createHash('sha256').update(OPTIONS.join());
for (const source of sources) hash.update(readFileSync(join(root, source)));
const header = `// Compiled by scripts/compile-kernels.mjs from sources ${hash.digest('hex')}.\n`;

for (const entry of sources.filter((source) => source.endsWith('/index.ts'))) {
  const target = join(root, dirname(entry), '..', 'kernel.generated.ts');
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(header)) continue;
  const { main } = await import('assemblyscript/asc');
  const { error } = await main([entry, '--baseDir', root, '--outFile', 'kernel.wasm', ...OPTIONS], {
    stderr: process.stderr,
    writeFile: (_, bytes) =>
      writeFileSync(target, `${header}export const KERNEL = new Uint8Array([${bytes.join()}]);\n`),
  });
  if (error) throw error;
}
