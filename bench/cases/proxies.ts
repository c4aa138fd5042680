import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine, type Engine } from '../../src/engine/engine';
import { gapsOf } from '../../src/features/proxies/document/proxies';
import type { Audit } from '../../src/protocol/audit';
import { bestTime, inputFolder, publicData, runPeer, type Measurement } from '../harness';

interface Peers {
  fit: { ms: number };
  proxies: { name: string; ms: number; gap: number; mostRevealing: string };
  consistency: { ms: number; value: number };
  subgroups: { ms: number };
}

/** Every run starts from the files, with nothing cached, as the peers' do. */
async function timed<T>(work: (call: Engine['call']) => Promise<T>): Promise<{ ms: number; result: T }> {
  let result!: T;
  const ms = await bestTime(async () => {
    const engine = createEngine({ threads: 1 });
    result = await work(engine.call);
    engine.dispose();
  }, 2);
  return { ms, result };
}

const versus = (work: string, ours: number, name: string, value: number): Measurement => ({
  work,
  unit: 'ms',
  ours,
  peer: { name, value },
  target: { ratio: 2 },
});

function agree(what: string, ours: number, theirs: number, tolerance: number): void {
  if (!(Math.abs(ours - theirs) <= tolerance))
    throw new Error(`${what}: ours is ${ours}, the peer's ${theirs}.`);
}

/** Proxies, the waterfall among the qualified, all features together, and every round of retraining. */
async function wholeHunt(call: Engine['call'], audit: Audit): Promise<number> {
  const [{ pair }] = gapsOf(await call('proxies', { audit }));
  await call('proxies', { audit, qualified: true });
  await call('revealTogether', { audit, ...pair });
  return (await call('removeAndRetrain', { audit, ...pair })).rounds.length;
}

async function* hunts(name: string, path: string, label: string): AsyncIterable<Measurement> {
  const model = join(inputFolder('proxies'), 'model.txt');
  const peers = runPeer<Peers>('proxies.py', { fit: { path, model }, proxies: { path, model } });
  const audit = { data: path, model, label, protected: ['sex'] };
  const plain = await timed((call) => call('proxies', { audit }));
  const [{ gap, proxies }] = plain.result.attributes;
  agree('The gap', gap!, peers.proxies.gap, plain.result.exact ? 1e-4 : 0.05);
  const best = proxies.reduce((a, b) => (b.reveals > a.reveals ? b : a)).features[0];
  if (best !== peers.proxies.mostRevealing)
    throw new Error(`${best} reveals most here, but not for the peer.`);
  yield versus(`Proxies, ${name}`, plain.ms, `${peers.proxies.name} and scikit-learn`, peers.proxies.ms);
  if (name !== 'Adult') return;
  const whole = await timed((call) => wholeHunt(call, audit));
  yield {
    work: `Whole proxy hunt, per round, ${name}`,
    unit: 'ms',
    ours: whole.ms / whole.result,
    peer: { name: 'one LightGBM fit', value: peers.fit.ms },
  };
}

/** The label stands in for decisions, so that neither side needs a model. */
async function* searches(name: string, path: string, label: string): AsyncIterable<Measurement> {
  const peers = runPeer<Peers>('proxies.py', { consistency: { path }, subgroups: { path } });
  const audit = { data: path, prediction: label, protected: label === 'income' ? ['sex', 'race'] : ['sex'] };
  const individuals = await timed((call) => call('individuals', { audit }));
  // AIF360 breaks ties between equally near people arbitrarily.
  agree('Consistency', individuals.result.consistency.value, peers.consistency.value, 1e-3);
  yield versus(`Consistency, ${name}`, individuals.ms, 'AIF360', peers.consistency.ms);
  const subgroups = await timed((call) => call('subgroups', { audit }));
  yield versus(`Subgroups, ${name}`, subgroups.ms, 'pysubgroup', peers.subgroups.ms);
}

function synthetic(rows: number, width: number): [string, string, string] {
  const path = join(inputFolder('proxies'), `${rows}x${width}.csv`);
  if (!existsSync(path)) runPeer('proxies.py', { write_synthetic: { path, rows, width } });
  return [`synthetic ${rows.toLocaleString('en-US')} × ${width}`, path, 'label'];
}

export default async function* (): AsyncIterable<Measurement> {
  const adult = publicData('adult.csv');
  if (adult) {
    yield* hunts('Adult', adult, 'income');
    // AIF360's search is nearly quadratic here, so it gets a part of the rows.
    const part = join(inputFolder('proxies'), 'adult-5000.csv');
    writeFileSync(part, readFileSync(adult, 'utf8').split('\n', 5_001).join('\n'));
    yield* searches('5,000 rows of Adult', part, 'income');
  }
  yield* hunts(...synthetic(2_000, 8));
  yield* hunts(...synthetic(2_000, 200));
  yield* searches(...synthetic(2_000, 8));
  yield* searches(...synthetic(20_000, 6));
}
