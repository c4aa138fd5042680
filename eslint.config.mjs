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
/** A feature's files belong to the layer of their role. Its contract and document are in the third. */
const ROLES = ['command', 'handlers?'];

const pointsUp = (regex) => ({ regex, message: 'Imports point down the layers.' });
const folders = (names) => `^(\\.\\./)+(src/)?(${names.join('|')})/`;
const above = (depth) =>
  pointsUp(`${folders(LAYERS.slice(0, depth).flat())}|^\\..*/(${ROLES.slice(0, depth).join('|')})(/|$)`);
const foldersAbove = (depth) => pointsUp(folders(['features', ...LAYERS.slice(0, depth).flat()]));
const inRole = (role) => `src/features/*/${role}{.ts,/**}`;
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
const inWebview = [above(2), VSCODE, NODE];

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
  forbid(inRole('command'), VSCODE),
  forbid('src/{engine,runtime}/**', above(1), VSCODE),
  forbid(inRole('handler'), above(1), VSCODE),
  forbid('src/{protocol,config,present}/**', above(2), VSCODE, NODE),
  forbid(inRole('{contract,document}'), above(2), VSCODE, NODE),
  forbid('src/{formats,script}/**', foldersAbove(3), VSCODE, FILES),
  forbid('src/core/**', foldersAbove(4), VSCODE, NODE),
  forbid('webview/**', ...inWebview, TOOLKIT, CHARTS),
  forbid('webview/ui/**', ...inWebview, CHARTS),
  forbid('webview/charts/**', ...inWebview, TOOLKIT),
);
