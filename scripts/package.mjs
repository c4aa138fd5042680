// Packs evenhand.vsix for this machine, or evenhand-TARGET.vsix for each target named. `all` names every one.
import { createVSIX } from '@vscode/vsce';
import { execFileSync } from 'node:child_process';

/** Where onnxruntime has a build. The Marketplace gives all other platforms the package without a target. */
const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'win32-x64', 'win32-arm64'];
const UNIVERSAL = 'universal';
const TARGETS = [...PLATFORMS, UNIVERSAL];

const build = (target) =>
  execFileSync(process.execPath, ['scripts/build.mjs', '--target', target], { stdio: 'inherit' });

async function pack(target, packagePath) {
  build(target);
  await createVSIX({
    packagePath,
    target: target === UNIVERSAL ? undefined : target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

const named = process.argv.slice(2).flatMap((target) => (target === 'all' ? TARGETS : target));
const unknown = named.find((target) => !TARGETS.includes(target));
if (unknown) {
  console.error(`"${unknown}" is not a target. Choose from all, ${TARGETS.join(', ')}.`);
  process.exit(2);
}

const here = PLATFORMS.find((target) => target === `${process.platform}-${process.arch}`) ?? UNIVERSAL;
if (named.length === 0) await pack(here, 'evenhand.vsix');
for (const target of named) await pack(target, `evenhand-${target}.vsix`);
// The command line in dist/ should run on this machine.
if (named.length > 0 && named.at(-1) !== here) build(here);
