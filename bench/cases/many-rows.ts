import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measureCli } from '../cli';
import { inputFolder, ROOT, type Measurement } from '../harness';

/** The example's columns, and as many more numbers and categories as make 20. */
function writeHuge(path: string, rowCount: number): void {
  const [header, ...rows] = readFileSync(join(ROOT, 'examples', 'hiring', 'applicants.csv'), 'utf8')
    .trim()
    .split('\n');
  const extra = (cell: (column: number) => string | number) =>
    Array.from({ length: 10 }, (_, column) => cell(column)).join();
  const block = rows
    .slice(0, 5000)
    .map(
      (row, at) =>
        `${row},${extra((column) => (column < 7 ? ((at * 7919 * (column + 1)) % 997) / 10 : `kind ${at % column}`))}\n`,
    )
    .join('');
  writeFileSync(path, `${header},${extra((column) => `extra${column}`)}\n`);
  for (let written = 0; written < rowCount; written += 5000) appendFileSync(path, block);
}

export default function* (): Iterable<Measurement> {
  const data = join(inputFolder('huge'), 'huge.csv');
  writeHuge(data, 10_000_000);
  const flags = [
    '--data',
    data,
    '--model',
    join(ROOT, 'examples', 'hiring', 'model.json'),
    '--label',
    'hired',
    '--protected',
    'gender,age',
  ];
  const { ms, megabytes } = measureCli(['audit', ...flags]);
  const saved = measureCli([
    'audit',
    '--data',
    data,
    '--prediction',
    'hired',
    '--no-label',
    '--protected',
    'gender,age',
  ]);
  rmSync(data);
  const work = 'Audit of a model on 10,000,000 rows × 20 columns';
  yield { work, unit: 'ms', ours: ms };
  yield {
    work: `${work}, peak memory`,
    unit: 'MB',
    ours: megabytes,
    target: { atMost: 2500 },
  };
  yield {
    work: `Audit of saved decisions in that file (${Math.round(saved.megabytes)} MB)`,
    unit: 'ms',
    ours: saved.ms,
  };
}
