import { execFile, execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { HIRING, hiringText } from './hiring';

const SCRIPTS = 'test/cli/fixtures/runs';

/** Training scripts on the example's applicants, by name. */
export const WATCHED_SCRIPTS = readdirSync(SCRIPTS).map((file) => file.replace('.py', ''));

/** These need PyTorch or Keras, which only the benchmark installs. */
export const isHeavy = (name: string): boolean => /^(torch|keras)_/.test(name);

const DATABASE = `import csv, sqlite3
rows = list(csv.reader(open("applicants.csv")))
with sqlite3.connect("hiring.db") as db:
    for table, part in ("persons", slice(2)), ("applications", slice(2, None)):
        db.execute(f"create table {table} (id integer, {' numeric, '.join(rows[0][part])} numeric)")
        marks = ", ?" * len(rows[0][part])
        db.executemany(f"insert into {table} values (?{marks})", [[at, *row[part]] for at, row in enumerate(rows[1:])])`;

/** Fills a folder with one script, as train.py, and the applicants: in one file, in two, and in a database. */
export function writeWatchedProject(folder: string, name: string, python: string): string {
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(SCRIPTS, `${name}.py`), join(folder, 'train.py'));
  copyFileSync(join(HIRING, 'applicants.csv'), join(folder, 'applicants.csv'));
  const [header, ...lines] = hiringText('applicants.csv').trim().split('\n');
  writeFileSync(join(folder, 'train.csv'), [header, ...lines.slice(0, 4000)].join('\n'));
  writeFileSync(join(folder, 'test.csv'), [header, ...lines.slice(4000)].join('\n'));
  if (name.startsWith('sql')) execFileSync(python, ['-c', DATABASE], { cwd: folder });
  return folder;
}

export const RATES = ['selectionRate', 'tpr', 'fpr'] as const;

export interface Unwatched {
  readonly output: string;
  readonly groups: Record<string, Record<'n' | (typeof RATES)[number], number>>;
}

export const oneThread = () => ({ ...process.env, OMP_NUM_THREADS: '1' });

/** For each folder's train.py, run without the probe: what it prints, and Fairlearn's rates on its decisions. */
export async function runUnwatched(folders: readonly string[], python: string): Promise<Unwatched[]> {
  const scripts = folders.map((folder) => join(folder, 'train.py'));
  const { stdout } = await promisify(execFile)(python, [resolve('test/support/watched.py'), ...scripts], {
    env: oneThread(),
  });
  return JSON.parse(stdout.trim().split('\n').at(-1)!);
}

/** An audit's first attribute, in the same form. */
export const groupsOf = ({ attributes: [{ groups }] }: any): Unwatched['groups'] =>
  Object.fromEntries(
    groups.map((group: any) => [
      group.values[0],
      { n: group.n, ...Object.fromEntries(RATES.map((rate) => [rate, group[rate].value])) },
    ]),
  );
