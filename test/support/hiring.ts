import { readFileSync } from 'node:fs';

export const HIRING = 'examples/hiring';

/** Some of the example's files, by name, to copy into a scratch folder. */
export const hiringFiles = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(`${HIRING}/${name}`)]));

export const hiringText = (name: string): string => readFileSync(`${HIRING}/${name}`, 'utf8');

export function hiringRows(): Record<string, string>[] {
  const [header, ...lines] = hiringText('applicants.csv')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}
