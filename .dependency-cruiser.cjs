/** Top to bottom. A folder of core may import from the layers below it, and from no other. */
const CORE_LAYERS = [
  ['proof', 'data-bias', 'individuals', 'history', 'text', 'images', 'mitigate', 'causal', 'effects'],
  ['imitate'],
  ['subgroups', 'proxies', 'explain', 'prepare', 'observe'],
  ['fairness'],
  ['learn', 'roles', 'neural'],
  ['model'],
  ['table'],
  ['stats'],
];

const rule = (name, from, to) => ({ name, severity: 'error', from, to });
const inCore = (folders) => `^src/core/(${folders.join('|')})/`;

module.exports = {
  forbidden: [
    rule('no-cycles', {}, { circular: true }),
    rule(
      'libraries-come-from-the-registry',
      { path: '^src/script/run/' },
      { path: '^src/script/libraries/' },
    ),
    rule(
      'every-core-folder-has-a-layer',
      { path: '^src/core/[^/]+/', pathNot: inCore(CORE_LAYERS.flat()) },
      {},
    ),
    ...CORE_LAYERS.map((folders, depth) =>
      rule(
        'core-imports-point-down',
        { path: inCore(folders) },
        { path: inCore(CORE_LAYERS.slice(0, depth + 1).flat()), pathNot: '^src/core/$1/' },
      ),
    ),
  ],
  // Imports of types alone vanish when compiled, and are not followed.
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: '/assembly/',
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
