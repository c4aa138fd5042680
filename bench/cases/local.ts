import { join } from 'node:path';
import { createEngine, type Engine } from '../../src/engine/engine';
import type { Audit } from '../../src/protocol/audit';
import { inputFolder, processorMs, publicData, runPeer, type Measurement } from '../harness';

const ROWS = 20;
const RUNS = 3;

interface Peers {
  lime: { one: number; many: number };
  dice: { ms: number; changed: number[][] };
}

/** The best time of an engine that has read its files, as the peers have, but has prepared nothing else. */
async function timeAfresh<T>(audit: Audit, work: (engine: Engine) => Promise<T>) {
  let best = { ms: Infinity, result: undefined as T };
  for (let run = 0; run < RUNS; run++) {
    const engine = createEngine({ threads: 1 });
    await engine.call('listRows', { audit, offset: 0, limit: 1, filter: {} });
    const start = processorMs();
    const result = await work(engine);
    best = { ms: Math.min(best.ms, processorMs() - start), result };
    engine.dispose();
  }
  return best;
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function* limeCases(title: string, audit: Audit, { lime }: Peers): AsyncIterable<Measurement> {
  for (const [count, value] of [
    [1, lime.one],
    [ROWS, lime.many],
  ]) {
    const { ms } = await timeAfresh(audit, ({ call }) =>
      call('lime', { audit, rows: { first: 0, last: count - 1 } }),
    );
    const work = `LIME, ${count === 1 ? 'one row' : `${count} rows`}, ${title}`;
    yield { work, unit: 'ms', ours: ms, peer: { name: 'lime', value }, target: { ratio: 3 } };
  }
}

async function* counterfactualCases(
  title: string,
  audit: Audit,
  { dice }: Peers,
): AsyncIterable<Measurement> {
  const { ms, result: changed } = await timeAfresh(audit, async ({ call }) => {
    const counts = [];
    for (let row = 0; row < ROWS; row++) {
      const { counterfactuals } = await call('counterfactuals', { audit, row });
      counts.push(counterfactuals.map(({ changes }) => changes.length));
    }
    return counts;
  });
  const shared = [...changed.keys()].filter((row) => changed[row].length > 0 && dice.changed[row].length > 0);
  const [ours, theirs] = [changed, dice.changed].map((counts) => {
    const solved = counts.filter((each) => each.length > 0);
    const columns = mean(shared.map((row) => mean(counts[row])));
    const options = mean(solved.map(({ length }) => length));
    return {
      columns,
      text: `${solved.length} solved, ${options.toFixed(1)} options of ${columns.toFixed(2)} columns`,
    };
  });
  const comparison = `ours: ${ours.text}; DiCE: ${theirs.text}`;
  if (ours.columns > theirs.columns) throw new Error(`More columns changed than by DiCE (${comparison}).`);
  yield {
    work: `Counterfactuals, ${ROWS} rows, ${title} (${comparison})`,
    unit: 'ms',
    ours: ms,
    peer: { name: 'DiCE', value: dice.ms },
    target: { ratio: 10 },
  };
}

async function whatIfCase(title: string, audit: Audit): Promise<Measurement> {
  const engine = createEngine({ threads: 1 });
  const { fields } = await engine.call('whatIf', { audit, row: 0, edits: [] });
  const times = [];
  for (const { column, from } of fields) {
    const start = processorMs();
    await engine.call('whatIf', { audit, row: 0, edits: [[column, String(Number(from) + 1)]] });
    times.push(processorMs() - start);
  }
  engine.dispose();
  return {
    work: `What-if edit, before drawing, ${title}`,
    unit: 'ms',
    ours: mean(times),
    target: { atMost: 50 },
  };
}

export default async function* (): AsyncIterable<Measurement> {
  const source = publicData('adult.csv');
  const inputs = [
    { name: 'synthetic 2,000 × 8', kind: 'random forest', shape: [2000, 8], held: [] },
    { name: 'synthetic 10,000 × 30', kind: 'XGBoost', shape: [10_000, 30], held: [] },
    ...(source
      ? [{ name: 'Adult', kind: 'XGBoost', source, held: ['age', 'race', 'sex', 'native_country'] }]
      : []),
  ];
  const files = {
    data: join(inputFolder('local'), 'data.csv'),
    model: join(inputFolder('local'), 'model.joblib'),
  };
  for (const { name, ...input } of inputs) {
    const peers = runPeer<Peers>('local.py', { ...input, ...files, rows: ROWS });
    const [title, audit] = [`${input.kind}, ${name}`, { ...files, immutable: input.held }];
    yield* limeCases(title, audit, peers);
    yield* counterfactualCases(title, audit, peers);
    yield await whatIfCase(title, audit);
  }
}
