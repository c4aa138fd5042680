import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inputFolder, ROOT, runPeer } from './harness';

export const HIRING = join(ROOT, 'examples', 'hiring');

export const USUAL = { rows: 20_000, columns: 20, groups: 5, trees: 100 };

/** The folder of a generated project: data.csv with x0, x1…, group, day and label; model.json and earlier.json. */
export function generatedProject(changes: Partial<typeof USUAL> = {}): string {
  const size = { ...USUAL, ...changes };
  const folder = inputFolder(`project-${Object.values(size).join('-')}`);
  runPeer('projects.py', { folder, ...size });
  return folder;
}

const OTHER_FILES = {
  py: 'import os\n\nprint(os.getcwd())\n',
  json: '{}',
  csv: 'a,b\n1,2\n',
  md: '# Notes\n',
  png: '',
};

/** The example among 100,000 small files, most of kinds that could matter to an audit. */
export function crowdedProject(): string {
  const root = inputFolder('crowded');
  if (existsSync(join(root, 'train.py'))) return root;
  for (let at = 0; at < 1000; at++) {
    const folder = join(root, `part${at % 10}`, `package${at}`);
    mkdirSync(folder, { recursive: true });
    for (const [ending, text] of Object.entries(OTHER_FILES))
      for (let file = 0; file < 20; file++) writeFileSync(join(folder, `file${file}.${ending}`), text);
  }
  cpSync(HIRING, root, { recursive: true });
  return root;
}
