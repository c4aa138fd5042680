// npm runs this before it packs a checkout, and so when it installs from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const run = (command) => execSync(command, { stdio: 'inherit' });

// Under --global, npm "installs" the clone's build tools globally too: it fetches none, and leaves a link to the
// temporary clone where the package is about to be unpacked (npm/cli#8440, #4148).
if (process.env.npm_config_global === 'true' && !existsSync('node_modules/esbuild')) {
  const installed = join(
    execSync('npm root --global', { encoding: 'utf8' }).trim(),
    process.env.npm_package_name,
  );
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    existsSync(installed) &&
    realpathSync(installed) === realpathSync('.')
  ) {
    rmSync(installed);
    mkdirSync(installed);
  }
  run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
}
run('node scripts/build.mjs');
