// Bundles everything into dist/. `--target linux-arm64` packs that platform's onnxruntime; `universal`, none.
import { build } from 'esbuild';
import { cp, rm, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { tsImport } from 'tsx/esm/api';
import './compile-kernels.mjs';

const { values } = parseArgs({
  options: { target: { type: 'string', default: `${process.platform}-${process.arch}` } },
});
const common = { bundle: true, minify: true, logLevel: 'warning', legalComments: 'linked' };
const forNode = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

/** onnxruntime finds its native library relative to its own file, so it keeps a folder of its own. */
const ONNXRUNTIME = 'onnxruntime/dist/index.js';
const onnxruntimeBeside = {
  name: 'onnxruntime-beside',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^onnxruntime-node$/ }, () => ({ path: `./${ONNXRUNTIME}`, external: true })),
};

async function packOnnxruntime() {
  const native = `bin/napi-v6/${values.target.replace('-', '/')}`;
  await build({
    ...forNode,
    entryPoints: ['onnxruntime-node'],
    outfile: `dist/${ONNXRUNTIME}`,
    external: ['*.node'],
  });
  await cp(`node_modules/onnxruntime-node/${native}`, `dist/onnxruntime/${native}`, {
    recursive: true,
  }).catch((error) => {
    if (error.code !== 'ENOENT') throw error;
    console.warn(`onnxruntime has no build for ${values.target}, so this one cannot run ONNX graphs.`);
  });
}

await rm('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      cli: 'src/cli/main.ts',
      extension: 'src/extension/main.ts',
      worker: 'src/worker/main.ts',
      thread: 'src/worker/thread.ts',
    },
    outdir: 'dist',
    external: ['vscode'],
    // Libraries pass this to createRequire, which takes a path too.
    define: { 'import.meta.url': '__filename' },
    supported: { 'dynamic-import': false },
    plugins: [onnxruntimeBeside],
  }),
  build({
    ...common,
    entryPoints: ['main.ts', 'main.css', 'report.ts', 'report.css'].map((name) => `webview/${name}`),
    outdir: 'dist/webview',
    target: 'chrome120',
  }),
  packOnnxruntime(),
]);
const { configJsonSchema } = await tsImport('../src/config/spec.ts', import.meta.url);
await writeFile('dist/evenhand.schema.json', JSON.stringify(configJsonSchema(), null, 2));
