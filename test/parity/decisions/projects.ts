import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

export const python = process.env.EVENHAND_TEST_PYTHON;

/** The projects of a fixture, which Python builds and runs before the tests. `projects.py` gives the format. */
export function projectsOf(fixture: string) {
  const path = join(import.meta.dirname, 'fixtures', fixture);
  const names = [...readFileSync(path, 'utf8').matchAll(/^# case: (.*)$/gm)].map(([, name]) => name);
  const built: Record<string, any> = {};
  let root: string;
  beforeAll(() => {
    root = mkdtempSync(join(tmpdir(), 'evenhand-'));
    const env = { ...process.env, OMP_NUM_THREADS: '1' };
    const output = execFileSync(python!, [join(import.meta.dirname, 'projects.py'), path, root], { env });
    Object.assign(built, JSON.parse(output.toString()));
  }, 180_000);
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return { names, built };
}

export const flagsOf = ({ flags }: { flags?: string }): string[] =>
  flags?.split(' ').map((flag) => (flag === 'PYTHON' ? python! : flag)) ?? [];

/** For each group of an audit's first attribute: its size, and how many get a positive decision. */
export const countsOf = ({ attributes: [{ groups }] }: any) =>
  Object.fromEntries(
    groups.map(({ values, n, selectionRate }: any) => [values[0], [n, Math.round(n * selectionRate.value)]]),
  );
