import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UNWATCHED } from '../../src/core/job';
import { fitBooster } from '../../src/core/learn/booster';
import { fitLinear } from '../../src/core/learn/linear';
import { costSensitive } from '../../src/core/mitigate/learner';
import { Parity } from '../../src/core/mitigate/parity';
import { exponentiatedGradient, gridSearch, plainGains } from '../../src/core/mitigate/reductions';
import { groupThresholds, randomisedThresholds } from '../../src/core/mitigate/thresholds';
import { findColumn, sliceRows, type NumericColumn } from '../../src/core/table/table';
import { loadTable } from '../../src/runtime/load-table';
import { bestTime, inputFolder, runPeer, type Measurement } from '../harness';

const CRITERIA = ['demographic-parity', 'equalized-odds'] as const;
const SEARCHES = { deterministic: groupThresholds, randomised: randomisedThresholds };
const REDUCTIONS = { ExponentiatedGradient: exponentiatedGradient, GridSearch: gridSearch };
const LEARNERS = { linear: fitLinear, boosted: fitBooster };
/** How much wider than Fairlearn's our narrowest gap may be before the answers count as different. */
const GAP_ALLOWANCE = 0.03;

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
    features: { ...table, columns: table.columns.slice(0, -3) },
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

async function* reductions(rows: number, learner: keyof typeof LEARNERS): AsyncIterable<Measurement> {
  const { name, features, cohort, peer } = await people(rows, 2);
  const cases = [];
  for (const criterion of CRITERIA) {
    for (const [method, search] of Object.entries(REDUCTIONS)) {
      const parity = new Parity(cohort, criterion, false);
      let [fits, gap] = [0, 1];
      const ms = await bestTime(async () => {
        // A new slice has new columns, so each run bins afresh.
        const oracle = costSensitive(LEARNERS[learner], sliceRows(features, 0, rows), parity, UNWATCHED);
        const plain = await oracle(plainGains(2));
        const all = new Set([plain, ...(await search(parity, plain, oracle))]);
        [fits, gap] = [all.size, Math.min(...[...all].map(({ selected }) => parity.gap(selected)))];
      }, 1);
      cases.push({ asked: { criterion, method, learner, fits }, ms, gap });
    }
  }
  // Fairlearn's grid gets as many fits as ours made.
  const peers = peer<{ gap: number }>(cases.map(({ asked }) => asked));
  for (const [at, { asked, ms, gap }] of cases.entries()) {
    const work = `${asked.method}, ${learner}, ${asked.criterion}, ${name}`;
    if (gap > peers[at].gap + GAP_ALLOWANCE)
      throw new Error(`${work}: our gap is ${gap}, theirs ${peers[at].gap}.`);
    yield {
      work,
      unit: 'ms',
      ours: ms,
      peer: { name: 'Fairlearn', value: peers[at].ms },
      target: { ratio: 2 },
    };
  }
}

export default async function* (): AsyncIterable<Measurement> {
  yield* thresholds(200_000, 5);
  yield* thresholds(5000, 2);
  yield* reductions(30_000, 'linear');
  yield* reductions(5000, 'linear');
  yield* reductions(5000, 'boosted');
}
