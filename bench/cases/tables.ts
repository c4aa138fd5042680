import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { inputFolder, ROOT, runPeer, type Measurement } from '../harness';
import type { Probe } from '../load-probe';

const CASES = [
  { format: 'CSV', ending: 'csv', rows: 1_000_000, targets: { memory: 2 } },
  { format: 'CSV', ending: 'csv', rows: 30_000 },
  { format: 'Quoted CSV', ending: 'quoted.csv', rows: 300_000 },
  { format: 'Parquet', ending: 'parquet', rows: 1_000_000 },
  { format: 'JSON Lines', ending: 'jsonl', rows: 200_000 },
  { format: 'xlsx', ending: 'xlsx', rows: 10_000 },
];

export default async function* (): AsyncIterable<Measurement> {
  const folder = inputFolder('tables');
  const script = join(folder, 'probe.cjs');
  await build({
    entryPoints: [join(ROOT, 'bench', 'load-probe.ts')],
    outfile: script,
    bundle: true,
    platform: 'node',
  });
  const probe = (path: string, runs: number) =>
    JSON.parse(execFileSync(process.execPath, [script, path, `${runs}`], { encoding: 'utf8' })) as Probe;

  for (const { format, ending, rows, targets } of CASES) {
    const path = join(folder, `${rows}.${ending}`);
    if (!existsSync(path)) runPeer('tables.py', { path, rows, quoted: ending.startsWith('quoted') });
    const [ours, pandas] = [probe(path, 3), runPeer<Probe>('tables.py', { path })];
    if (Math.abs(ours.total / pandas.total - 1) > 1e-9) throw new Error(`pandas reads ${path} differently.`);
    const work = `${format}, ${rows.toLocaleString('en-US')} × 15`;
    const against = (value: number, ratio?: number) => ({
      peer: { name: 'pandas', value },
      target: ratio ? { ratio } : undefined,
    });
    yield { work, unit: 'ms', ours: ours.ms, ...against(pandas.ms) };
    if (rows >= 200_000) {
      yield {
        work: `${work}, memory`,
        unit: 'MB',
        ours: ours.megabytes,
        ...against(pandas.megabytes, targets?.memory),
      };
    }
  }
}
