import { auditAtStop } from '../../src/core/fairness/sweep';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { auditEveryCriterion } from '../../src/core/fairness/audit';
import { DEFAULT_TOLERANCES } from '../../src/core/fairness/criteria';
import { groupBy } from '../../src/core/fairness/groups';
import { decide, labelClasses, outcomesOf } from '../../src/core/fairness/outcomes';
import type { NumericColumn } from '../../src/core/table/table';
import { createEngine } from '../../src/engine/engine';
import { atStop } from '../../src/features/fairness/document/performance';
import { loadTable } from '../../src/runtime/load-table';
import { bestTime, inputFolder, publicData, runPeer, type Measurement } from '../harness';

/** The target is against 100, which takes minutes. Each costs the same, so to meet it against fewer is to meet it. */
const BOOTSTRAPS = 20;
const OPTIONS = { adverse: false, tolerances: DEFAULT_TOLERANCES };

/** From columns in memory to verdicts, for sex, race and both. The peer does only the intersection's six rates. */
async function* compare(
  name: string,
  path: string,
  runs: number,
  bootstraps?: number,
): AsyncIterable<Measurement> {
  const [sex, race, label, score] = (await loadTable(path)).table.columns;
  const scores = (score as NumericColumn).values;
  const audit = (withScores: boolean) =>
    auditEveryCriterion(
      {
        decided: decide(scores, 0.5),
        truth: outcomesOf(labelClasses(label), '1'),
        scores: withScores ? scores : undefined,
      },
      [groupBy(sex), groupBy(race)],
      OPTIONS,
    );
  const peer = (request: object) =>
    runPeer<{ ms: number; selection: number }>('fairness.py', { task: 'compare', path, ...request });
  const plain = peer({ runs });
  const { attributes } = await audit(true);
  if (Math.abs(attributes[2].checks[0].difference! - plain.selection) > 1e-9)
    throw new Error(`The gaps in selection on ${name} disagree with Fairlearn's.`);
  const against = {
    unit: 'ms',
    peer: { name: 'MetricFrame, no intervals', value: plain.ms },
    target: { ratio: 10 },
  } as const;
  yield {
    ...against,
    work: `Criteria of decisions, with intervals, ${name}`,
    ours: await bestTime(() => audit(false), 3 * runs),
  };
  const ours = await bestTime(() => audit(true), 3 * runs);
  yield { ...against, work: `All criteria, AUC and calibration too, ${name}`, ours };
  if (!bootstraps) return;
  yield {
    work: `All criteria, with intervals, ${name}`,
    unit: 'ms',
    ours,
    peer: { name: `MetricFrame, ${bootstraps} bootstraps`, value: peer({ runs: 1, bootstraps }).ms },
    target: { ratio: 500 },
  };
}

/** Every rate, interval, verdict and sentence of one step, averaged over all the stops. Drawing is not included. */
async function* slide(name: string, data: string): AsyncIterable<Measurement> {
  const engine = createEngine({ threads: 1 });
  const audit = { data, score: 'score', label: 'label', protected: ['sex', 'race'] };
  const result = await engine.call('performance', { audit, attribute: audit.protected });
  const { thresholds } = result.sweep;
  const all = await bestTime(() =>
    thresholds.forEach((_, stop) =>
      atStop(result, auditAtStop(result.sweep, stop, result.options, result.attribute.allowances), stop),
    ),
  );
  engine.dispose();
  yield {
    work: `A slider step, 10 groups, ${name}`,
    unit: 'ms',
    ours: all / thresholds.length,
    target: { atMost: 16 },
  };
}

export default async function* (): AsyncIterable<Measurement> {
  const input = (name: string, request: object) => {
    const path = join(inputFolder('fairness'), `${name}.csv`);
    if (!existsSync(path)) runPeer('fairness.py', { path, ...request });
    return path;
  };
  const adult = publicData('adult.csv');
  if (adult) yield* compare('Adult', input('adult', { task: 'score', adult }), 3, BOOTSTRAPS);
  yield* compare('2,000 rows', input('small', { task: 'synthetic', rows: 2000 }), 3);
  yield* compare('200,000 rows', input('medium', { task: 'synthetic', rows: 200_000 }), 1);
  yield* slide('1,000,000 rows', input('large', { task: 'synthetic', rows: 1_000_000 }));
}
