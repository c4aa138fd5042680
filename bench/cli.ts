import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './harness';

export const REPORT_USE =
  "data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))";

export function useIn(stderr: string) {
  const use = JSON.parse(stderr.trim().split('\n').at(-1)!) as NodeJS.ResourceUsage;
  return { ms: (use.userCPUTime + use.systemCPUTime) / 1000, megabytes: use.maxRSS / 1024 };
}

/** Runs the built command line on one thread. `ms` is processor time, which other work on the machine does not swell. */
export function measureCli(args: readonly string[], cwd?: string, expectedStatus = 0) {
  const command = ['--import', REPORT_USE, join(ROOT, 'dist', 'cli.js'), ...args, '--threads', '1'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== expectedStatus) throw new Error(`evenhand ${args.join(' ')}: ${stderr}`);
  return { ...useIn(stderr), stdout, stderr };
}
