import { inputFolder, runPeer } from './harness';

export const USUAL = { rows: 20_000, columns: 20, groups: 5, trees: 100 };

/** The folder of a generated project: data.csv with x0, x1…, group, day and label; model.json and earlier.json. */
export function generatedProject(changes: Partial<typeof USUAL> = {}): string {
  const size = { ...USUAL, ...changes };
  const folder = inputFolder(`project-${Object.values(size).join('-')}`);
  runPeer('projects.py', { folder, ...size });
  return folder;
}
