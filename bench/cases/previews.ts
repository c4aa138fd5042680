import { join } from 'node:path';
import { groupedBy } from '../../src/core/maps';
import { createEngine } from '../../src/engine/engine';
import { inputFolder, ownPython, publicData, ROOT, runPeer, type Suite } from '../harness';

interface Case {
  readonly kind: 'linear' | 'trees' | 'other';
  readonly name: string;
  readonly folder: string;
  readonly group: string;
  readonly rates: Record<string, number>;
}

const POINTS = { linear: 1, trees: 3, other: 3 };
const TITLES = {
  linear: 'linear models',
  trees: 'trees and their ensembles',
  other: 'SVC, KNN and naive Bayes',
};

/** The most points by which a group's selection rate in the preview misses the real model's. */
async function missOf({ folder: root, group, rates }: Case): Promise<number> {
  const engine = createEngine({ threads: 1 });
  const { plans } = await engine.call('planCommand', { root, overrides: { protected: [group] } });
  const { attributes } = await engine.call('audit', { audit: plans[0].audit });
  return (
    100 *
    Math.max(
      ...attributes[0].groups.map(({ values, selectionRate }) =>
        Math.abs(selectionRate.value! - rates[values[0]]),
      ),
    )
  );
}

const suite: Suite = async function* () {
  const tables = [
    { path: publicData('adult.csv'), label: 'income', group: 'sex', without: [] },
    {
      path: publicData('compas.csv'),
      label: 'two_year_recid',
      group: 'sex',
      without: ['decile_score', 'score_text'],
    },
    {
      path: join(ROOT, 'examples', 'hiring', 'applicants.csv'),
      label: 'hired',
      group: 'gender',
      without: [],
    },
  ].filter(({ path }) => path !== undefined);
  const request = {
    tables,
    folder: inputFolder('previews'),
    seed: Number(process.env.EVENHAND_BENCH_SEED ?? 4),
  };
  const python = process.env.EVENHAND_TEST_PYTHON ?? ownPython('tests', '.ci/requirements.txt');
  for (const [kind, cases] of groupedBy(
    runPeer<Case[]>('previews.py', request, 1, python),
    (each) => each.kind,
  )) {
    let misses = 0;
    for (const each of cases) {
      const miss = await missOf(each);
      if (miss > POINTS[kind]) console.error(`Miss ${++misses}, by ${miss.toFixed(1)} points: ${each.name}`);
    }
    yield {
      work: `${TITLES[kind]}: every group within ${POINTS[kind]} in 100, of ${cases.length} scripts`,
      unit: '%',
      ours: 100 * (1 - misses / cases.length),
      target: { atLeast: 90 },
    };
  }
};

export default suite;
