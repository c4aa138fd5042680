import { join } from 'node:path';
import { sumOf } from '../../src/core/stats/sums';
import { createEngine } from '../../src/engine/engine';
import type { Measured, Mitigations } from '../../src/features/mitigate/contract';
import type { AuditSpec } from '../../src/config/spec';
import { inputFolder, ownPython, publicData, ROOT, runPeer, type Measurement, type Suite } from '../harness';

const TABLES = Object.entries({
  Adult: publicData('adult.csv'),
  COMPAS: publicData('compas.csv'),
  '401(k)': publicData('pension401k.csv'),
  'RAND health': '',
  hiring: join(ROOT, 'examples', 'hiring', 'applicants.csv'),
}).filter(([, path]) => path !== undefined);

const MODELS = {
  logistic: 'LogisticRegression()',
  LightGBM: 'LGBMClassifier(n_jobs=1, verbose=-1)',
  forest: 'RandomForestClassifier(min_samples_leaf=3, random_state=0)',
  'weighted XGBoost': 'XGBClassifier(max_depth=4, scale_pos_weight=3, n_jobs=1)',
};
const seed = Number(process.env.EVENHAND_BENCH_SEED ?? 3);

interface PeerOption {
  readonly name: string;
  readonly isBlind: boolean;
  readonly ms: number;
  readonly gap: number;
  readonly volume: number;
  readonly accuracy: number;
}

let python = process.env.EVENHAND_BENCH_OXONFAIR_PYTHON;
const peer = (request: object) =>
  runPeer<{ peers: PeerOption[][] }>(
    'alternatives.py',
    request,
    1,
    (python ??= ownPython('alternatives', 'bench/requirements-alternatives.txt')),
  ).peers;

function written(purpose: string, models: readonly (keyof typeof MODELS)[], most: number) {
  const cases = TABLES.flatMap(([name, path], at) =>
    models.map((kind) => ({
      kind,
      asked: {
        folder: inputFolder(`alternatives/${purpose}-${at}-${kind}`),
        name,
        path,
        model: MODELS[kind],
        seed,
        most,
      },
    })),
  );
  peer({ write: cases.map(({ asked }) => asked) });
  return cases.map(({ kind, asked }) => ({ title: `${asked.name}, ${kind}`, root: asked.folder }));
}

async function opened(root: string, settings: AuditSpec = {}) {
  const engine = createEngine({ threads: 1 });
  const overrides = { protected: ['group'], adverse: false, ...settings };
  const { plans } = await engine.call('planCommand', { root, script: join(root, 'train.py'), overrides });
  return { engine, audit: plans[0].audit };
}

/** Applies what the search recommends, or else its first finalist, with no Python to refit in; then runs and audits the script. */
async function promises(): Promise<Measurement> {
  const edited = [];
  for (const each of written('promises', Object.keys(MODELS) as (keyof typeof MODELS)[], 8000)) {
    const { engine, audit } = await opened(each.root);
    const { options, skipped } = await engine.call('mitigations', { audit, method: 'search' });
    const option = options.find(({ suggested }) => suggested) ?? options.at(0);
    if (option)
      await engine.call('saveMitigation', { audit, option: option.id, outScript: audit.script, force: true });
    if (option) edited.push(each);
    else console.error(`${each.title}: no promise. ${skipped[0]?.reason ?? ''}`);
  }
  peer({ run: edited.map(({ root }) => root) });
  let kept = 0;
  for (const { root, title } of edited) {
    const { engine, audit } = await opened(root);
    const { promised, achieved } = (await engine.call('keptPromise', { audit }))!;
    const [[low, gap, high], real] = [promised.gap, achieved!.difference!];
    kept += Number(real >= low - 1e-4 && real <= high + 1e-4);
    console.error(
      `${title}: was ${promised.was}, promised ${gap} (${low}–${high}) at ${promised.selected}, achieved ${real.toFixed(4)} at ${achieved!.selected.toFixed(4)}`,
    );
  }
  return {
    work: `achieved gap within the promised interval, of ${edited.length} edits`,
    unit: '%',
    ours: (100 * kept) / edited.length,
    target: { atLeast: 95 },
  };
}

/**
 * The best accuracy that our options, or lots between two of them, reach within a gap. Where the narrowest falls short,
 * it is charged for the rest at twice the rate that it has paid so far.
 */
function accuracyWithin({ model, options }: Mitigations, gap: number): number {
  const points: Measured[] = [model, ...options.map(({ after }) => after)];
  const reached = points.flatMap((a) =>
    points.flatMap((b) => {
      const share = b.difference! > gap ? (gap - a.difference!) / (b.difference! - a.difference!) : 1;
      return a.difference! <= gap ? a.accuracy + share * (b.accuracy - a.accuracy) : [];
    }),
  );
  const [{ accuracy, difference }] = points.toSorted((a, b) => a.difference! - b.difference!);
  const rate = Math.max(0, (model.accuracy - accuracy) / (model.difference! - difference!));
  return reached.length > 0 ? Math.max(...reached) : accuracy - 2 * rate * (difference! - gap);
}

async function* againstPeers(): AsyncIterable<Measurement> {
  const cases = written('peers', ['logistic', 'LightGBM'], 50_000);
  const found = peer({ compare: cases.map(({ root }) => root) });
  for (const [at, { root, title }] of cases.entries())
    for (const isBlind of [true, false]) {
      const rivals = found[at].filter((each) => each.isBlind === isBlind);
      const [best] = rivals.toSorted((a, b) => b.accuracy - b.gap / 2 - (a.accuracy - a.gap / 2));
      const { engine, audit } = await opened(root, { top: `${100 * best.volume}%` });
      await engine.call('audit', { audit });
      const start = process.cpuUsage();
      const ours = accuracyWithin(
        await engine.call('mitigations', { audit, method: isBlind ? 'search' : 'thresholds' }),
        best.gap,
      );
      const { user, system } = process.cpuUsage(start);
      const work = `${title}, ${isBlind ? 'blind' : 'by group'}`;
      const against = (value: number) => ({ name: best.name, value });
      yield {
        work: `${work}: accuracy at a gap of ${(100 * best.gap).toFixed(1)} points`,
        unit: '%',
        ours: 100 * ours,
        peer: against(100 * best.accuracy),
        target: { atLeast: 100 * best.accuracy },
      };
      yield {
        work: `${work}: processor time`,
        unit: 'ms',
        ours: (user + system) / 1000,
        peer: { name: `${rivals.length} methods of the two`, value: sumOf(rivals.map(({ ms }) => ms)) },
        target: { ratio: 2 },
      };
    }
}

const suite: Suite = async function* () {
  yield await promises();
  yield* againstPeers();
};

export default suite;
