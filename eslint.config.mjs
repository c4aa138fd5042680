import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Top to bottom. A folder may import from its own layer and those below; see docs/architecture.md. */
const LAYERS = [
  ['extension', 'cli', 'worker'],
  ['engine', 'runtime'],
  ['protocol', 'config', 'present'],
  ['formats', 'script'],
  ['core'],
];
const CORE_LAYERS = [
  ['proof'],
  ['fairness', 'explain', 'proxy', 'prepare'],
  ['learn', 'roles'],
  ['model'],
  ['table', 'stats'],
];

const foldersAbove = (layers, depth) => ({
  regex: `^(\\.\\./)+(src/)?(${layers.slice(0, depth).flat().join('|')})/`,
  message: 'Imports point down the layers.',
});
const packages = (regex, message) => ({ regex, message });
const VSCODE = packages('^vscode$', 'Only src/extension talks to the editor.');
const NODE = packages('^node:', 'This code also runs outside Node.');
const FILES = packages('^node:(fs|child_process)', 'Readers take bytes; src/runtime reads files.');
const TOOLKIT = packages('^@vscode/webview-ui-toolkit', 'Only webview/ui imports the toolkit.');
const CHARTS = packages('^chart\\.?js', 'Only webview/charts imports chart.js.');

const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const inWebview = [foldersAbove(LAYERS, 2), VSCODE, NODE];
const inCore = [foldersAbove(LAYERS, 4), VSCODE, NODE];

export default defineConfig(
  globalIgnores(['dist', '.cache', '**/*.generated.ts', '**/*_pb.ts']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['{src,webview,bench}/**/*.ts'],
    ignores: ['src/**/assembly/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  forbid('src/{cli,worker}/**', VSCODE),
  forbid('src/{engine,runtime}/**', foldersAbove(LAYERS, 1), VSCODE),
  forbid('src/{protocol,config,present}/**', foldersAbove(LAYERS, 2), VSCODE, NODE),
  forbid('src/{formats,script}/**', foldersAbove(LAYERS, 3), VSCODE, FILES),
  forbid('src/core/**', ...inCore),
  ...CORE_LAYERS.slice(1).map((folders, index) =>
    forbid(`src/core/@(${folders.join('|')})/**`, ...inCore, foldersAbove(CORE_LAYERS, index + 1)),
  ),
  forbid('webview/**', ...inWebview, TOOLKIT, CHARTS),
  forbid('webview/ui/**', ...inWebview, CHARTS),
  forbid('webview/charts/**', ...inWebview, TOOLKIT),
);
