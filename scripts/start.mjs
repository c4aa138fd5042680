// Audits the example in the terminal, then opens it in VS Code with the freshly packaged extension.
import { spawnSync } from 'node:child_process';

const EXAMPLE = 'examples/hiring';
// On Windows `code` is a batch file, which only a shell can run.
const code = (args, stdio) =>
  spawnSync('code', args, { stdio, shell: process.platform === 'win32' }).status === 0;

for (const command of ['audit', 'proxies']) {
  console.log(`\n$ evenhand ${command} ${EXAMPLE}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', command, EXAMPLE], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
if (code(['--version'], 'ignore')) {
  const opened =
    code(['--install-extension', 'evenhand.vsix', '--force'], 'inherit') &&
    code([EXAMPLE, `${EXAMPLE}/train.py`], 'inherit');
  process.exitCode = opened ? 0 : 1;
} else {
  console.log(
    `\n\`code\` is not on PATH. In VS Code, run "Extensions: Install from VSIX…", choose evenhand.vsix, and open ${EXAMPLE}.`,
  );
}
