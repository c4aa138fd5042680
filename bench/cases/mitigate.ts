import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Parity } from '../../src/core/mitigate/parity';
import { groupThresholds, randomisedThresholds } from '../../src/core/mitigate/thresholds';
import { findColumn, type NumericColumn } from '../../src/core/table/table';
import { loadTable } from '../../src/runtime/load-table';
import { bestTime, inputFolder, runPeer, type Measurement } from '../harness';

const CRITERIA = ['demographic-parity', 'equalized-odds'] as const;
const SEARCHES = { deterministic: groupThresholds, randomised: randomisedThresholds };

async function people(rows: number, groupCount: number) {
  const path = join(inputFolder('mitigate'), `${rows}x${groupCount}.csv`);
  if (!existsSync(path)) runPeer('mitigate.py', { write: { path, rows, groups: groupCount } });
  const { table } = await loadTable(path);
  const [scores, groups, truth] = ['score', 'group', 'label'].map(
    (name) => (findColumn(table, name) as NumericColumn).values,
  );
  const peer = <Result>(cases: readonly { criterion: string }[]) =>
    runPeer<{ results: (Result & { ms: number })[] }>('mitigate.py', {
      path,
      cases: cases.map((each) => ({ ...each, criterion: each.criterion.replace('-', '_') })),
    }).results;
  return {
    name: `${rows.toLocaleString('en-US')} rows, ${groupCount} groups`,
    cohort: { groups: Int32Array.from(groups), groupCount, truth: Int8Array.from(truth) },
    scores,
    peer,
  };
}

async function* thresholds(rows: number, groupCount: number): AsyncIterable<Measurement> {
  const { name, cohort, scores, peer } = await people(rows, groupCount);
  const peers = peer<{ accuracy: number }>(CRITERIA.map((criterion) => ({ criterion })));
  for (const [at, criterion] of CRITERIA.entries()) {
    const parity = new Parity(cohort, criterion, false);
    const accuracy = parity.accuracy(randomisedThresholds(parity, scores)(0).selected);
    if (accuracy < peers[at].accuracy - 0.001)
      throw new Error(`Fairlearn's thresholds beat ours on ${name}.`);
    for (const [kind, search] of Object.entries(SEARCHES)) {
      yield {
        work: `Thresholds, ${kind}, ${criterion}, ${name}`,
        unit: 'ms',
        ours: await bestTime(() => search(new Parity(cohort, criterion, false), scores)(0.01), 5),
        peer: { name: 'Fairlearn ThresholdOptimizer', value: peers[at].ms },
        target: { ratio: 10 },
      };
    }
  }
}

export default async function* (): AsyncIterable<Measurement> {
  yield* thresholds(200_000, 5);
  yield* thresholds(5000, 2);
}
