import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replay } from '../../src/core/prepare/replay';
import { takeRows } from '../../src/core/table/table';
import { loadTable } from '../../src/runtime/load-table';
import type { ScriptEnvironment } from '../../src/script/analysis';
import { analyzeScript } from '../../src/script/analyze';
import { bestTime, ROOT, type Measurement } from '../harness';

const FIXTURES = join(ROOT, 'test', 'parity', 'script', 'fixtures');
const RUNS = 30;
/** The editor analyses on every edit, so its compiler has long since settled. */
const WARM_UP_RUNS = 150;

/** The test scripts end to end, which is denser in data handling than most real scripts. */
function scriptOf(lineCount: number): string[] {
  const folder = join(FIXTURES, 'scripts');
  const scripts = readdirSync(folder).map((name) =>
    readFileSync(join(folder, name), 'utf8').trimEnd().split('\n'),
  );
  const lines: string[] = [];
  for (let i = 0; lines.length < lineCount; i++) lines.push(...scripts[i % scripts.length]);
  return lines;
}

export default async function* (): AsyncIterable<Measurement> {
  const { table } = await loadTable(join(FIXTURES, 'data', 'people.csv'));
  const environment: ScriptEnvironment = { header: () => table.columns, module: () => undefined };
  const analyse = (lines: readonly string[]) => analyzeScript([lines.join('\n')], environment);
  let edit = 0;
  const warmUp = scriptOf(1000);
  for (let run = 0; run < WARM_UP_RUNS; run++) analyse(warmUp);

  for (const size of [1000, 5000]) {
    const lines = scriptOf(size);
    const target = size === 1000 ? { atMost: 20 } : undefined;
    const name = `${size.toLocaleString('en-US')}-line script`;
    // A different comment on every line keeps any statement from being found already parsed.
    const unseen = Array.from({ length: RUNS }, () => lines.map((line) => line && `${line} #${edit++}`));
    yield {
      work: `Analyse a ${name}, never seen before`,
      unit: 'ms',
      ours: await bestTime(() => analyse(unseen.pop()!), RUNS),
      target,
    };
    const afterEdit = () => analyse([`edited = ${edit++}`, ...lines]);
    yield {
      work: `Analyse a ${name} after an edit`,
      unit: 'ms',
      ours: await bestTime(afterEdit, RUNS),
      target,
    };
  }

  const [{ recipe }] = analyzeScript(
    [readFileSync(join(FIXTURES, 'scripts', '02_drop_and_dummies.py'), 'utf8')],
    environment,
  ).fits;
  const large = takeRows(
    table,
    new Int32Array(1_000_000).map((_, row) => row % table.rowCount),
  );
  yield {
    work: 'Replay dropna, get_dummies and a stratified split, 1M rows',
    unit: 'ms',
    ours: await bestTime(() => replay(recipe!, large)),
  };
}
