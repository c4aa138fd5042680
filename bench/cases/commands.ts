// Every command on tables, from a cold start, at a usual size and at ten times each dimension.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { measureCli } from '../cli';
import type { Measurement } from '../harness';
import { generatedProject, USUAL } from '../projects';

const AUDIT = '--data data.csv --model model.json --label label --protected group'.split(' ');
const COMMANDS = [
  'predict',
  'audit',
  'performance',
  'impact',
  'proxies',
  'bias',
  'subgroups',
  'individuals',
  'explain --summary',
  'explain --rows 7',
  'explain --rows 7 --method lime',
  'counterfactuals --row 7',
  'trust --row 7',
  'importance',
  'effects --feature x0',
  'decompose',
  'surrogate',
  'mitigate --method thresholds',
  'mitigate --method reweigh',
  'mitigate --method reductions',
  'compare --against earlier.json',
  'drift --reference data.csv',
  'periods --date day',
  'feedback',
  'causal --treatment x1 --repeats 1',
  'report --no-alternatives --out report.html',
];

function measure(command: string, folder: string) {
  rmSync(join(folder, 'report.html'), { force: true });
  return measureCli([...command.split(' '), ...AUDIT], folder);
}

export default function* (): Iterable<Measurement> {
  const usual = generatedProject();
  const larger = Object.entries(USUAL).map(([name, size]) => [name, generatedProject({ [name]: 10 * size })]);
  for (const command of COMMANDS) {
    const { ms } = measure(command, usual);
    const runs = larger.map(([name, folder]) => ({ name, ...measure(command, folder) }));
    const growth = runs.map((run) => `${run.name} ${(run.ms / ms).toFixed(1)}×`).join(', ');
    const peak = Math.round(Math.max(...runs.map(({ megabytes }) => megabytes)));
    yield { work: `\`${command}\` (${growth}; at most ${peak} MB)`, unit: 'ms', ours: ms };
  }
}
