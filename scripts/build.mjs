// Bundles everything into dist/. `--target linux-arm64` packs that platform's onnxruntime; `universal`, none.
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { tsImport } from 'tsx/esm/api';
import './compile-kernels.mjs';
import { noticesOf } from './notices.mjs';

const { values } = parseArgs({
  options: { target: { type: 'string', default: `${process.platform}-${process.arch}` } },
});
const common = { bundle: true, minify: true, logLevel: 'warning', legalComments: 'none', metafile: true };
const forNode = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

/** CommonJS libraries, and code that looks for the files beside it, expect these. */
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __toPath } from 'node:url';
const require = __createRequire(import.meta.url), __filename = __toPath(import.meta.url), __dirname = __toPath(new URL('.', import.meta.url));`;
const asModules = { ...forNode, format: 'esm', banner: { js: COMMONJS_GLOBALS } };
const asCommonJs = {
  ...forNode,
  define: { 'import.meta.url': '__filename' },
  supported: { 'dynamic-import': false },
};

/** onnxruntime finds its native library relative to its own file, so it keeps a folder of its own. */
const ONNXRUNTIME = 'onnxruntime/dist/index.cjs';
const onnxruntimeBeside = {
  name: 'onnxruntime-beside',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^onnxruntime-node$/ }, () => ({ path: `./${ONNXRUNTIME}`, external: true })),
};

const MAGICK = 'node_modules/@imagemagick/magick-wasm';
const magickBeside = {
  name: 'magick-beside',
  setup: (bundler) =>
    bundler.onLoad({ filter: /magick-wasm\.ts$/ }, () => ({
      contents: 'export const MAGICK_WASM = `${__dirname}/magick/magick.wasm`;',
    })),
};

/** The extension must be CommonJS, which esbuild cannot split, and activation should not parse the analyser. */
const analyserBeside = {
  name: 'analyser-beside',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/(analyze|drop-feature)$/ }, ({ kind, path }) =>
      kind === 'dynamic-import' ? { path: `./${basename(path)}.cjs`, external: true } : undefined,
    ),
};

async function packOnnxruntime() {
  const native = `bin/napi-v6/${values.target.replace('-', '/')}`;
  const from = `node_modules/onnxruntime-node/${native}`;
  if (existsSync(from)) await cp(from, `dist/onnxruntime/${native}`, { recursive: true });
  else console.warn(`onnxruntime has no build for ${values.target}, so this one cannot run ONNX graphs.`);
  const contents = "export const { InferenceSession, Tensor, env } = require('onnxruntime-node');";
  return build({
    ...forNode,
    stdin: { contents, resolveDir: '.' },
    outfile: `dist/${ONNXRUNTIME}`,
    external: ['*.node'],
  });
}

/** Without it the command line only starts more slowly, so a failure here does not fail the build. */
async function saveBytecode() {
  const outfile = 'dist/save-bytecode.cjs';
  await build({ ...forNode, entryPoints: ['scripts/save-bytecode.mjs'], outfile });
  const { status, stderr } = spawnSync(process.execPath, [outfile], { encoding: 'utf8' });
  if (status !== 0) console.warn(stderr);
  await rm(outfile);
}

await rm('dist', { recursive: true, force: true });
const results = await Promise.all([
  // Split, so that a process parses only the readers that it uses.
  build({
    ...asModules,
    entryPoints: { cli: 'src/cli/launch.ts', worker: 'src/worker/main.ts', thread: 'src/worker/thread.ts' },
    outdir: 'dist',
    splitting: true,
    plugins: [onnxruntimeBeside, magickBeside],
  }),
  build({
    ...asCommonJs,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/commands.cjs',
    plugins: [onnxruntimeBeside, magickBeside],
  }),
  build({
    ...asCommonJs,
    entryPoints: {
      extension: 'src/extension/main.ts',
      analyze: 'src/script/analyze.ts',
      'drop-feature': 'src/script/drop-feature.ts',
    },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
    plugins: [analyserBeside],
  }),
  build({
    ...common,
    entryPoints: ['main.ts', 'main.css', 'report.ts', 'report.css'].map((name) => `webview/${name}`),
    outdir: 'dist/webview',
    target: 'chrome120',
  }),
  packOnnxruntime(),
]);
await cp(`${MAGICK}/dist/x86/magick.wasm`, 'dist/magick/magick.wasm');
for (const name of ['python-bridge.py', 'python-refit.py']) await cp(`src/runtime/${name}`, `dist/${name}`);
await cp('src/runtime/probe', 'dist/probe', { recursive: true, filter: (path) => !/__pycache__/.test(path) });
await writeFile('dist/THIRD-PARTY-NOTICES.txt', await noticesOf(results));
const { configJsonSchema } = await tsImport('../src/config/spec.ts', import.meta.url);
await writeFile('dist/evenhand.schema.json', JSON.stringify(configJsonSchema(), null, 2));
await writeFile('dist/package.json', '{ "type": "module" }\n');
await saveBytecode();
