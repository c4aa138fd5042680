// Runs the benchmark bundled, as the product is. A loader that compiles on the fly slows every closure.
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';

const outfile = '.cache/bench.cjs';
await build({
  entryPoints: ['bench/run.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  external: ['esbuild', 'onnxruntime-node', 'playwright-core', '@imagemagick/magick-wasm/magick.wasm'],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__filename' },
  logLevel: 'warning',
});
process.exitCode =
  spawnSync(process.execPath, [outfile, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;
