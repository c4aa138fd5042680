import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEngine } from '../../src/engine/engine';
import { BRIDGE_SCRIPT } from '../../src/runtime/python-bridge-process';
import { generateProjects, judge, type Outcome, type Project } from '../../test/parity/replay/judge';
import { modelWithoutRecord } from '../../test/support/hiring';
import { adultProject } from '../adult';
import { measureCli } from '../cli';
import { inputFolder, ownPython, peerPython, type Measurement } from '../harness';

/** For each of the two environments. The seeds played no part in tuning. */
const [SCRIPTS, FIRST_SEED] = [400, 7001];

type Judged = Project & { outcome: Outcome };

async function judgeAll(pythons: readonly string[]): Promise<Judged[]> {
  const [root, engine, all] = [
    mkdtempSync(join(tmpdir(), 'evenhand-')),
    createEngine({ threads: 1 }),
    new Array<Judged>(),
  ];
  for (const [at, python] of pythons.entries())
    for (const project of generateProjects(python, join(root, `${at}`), FIRST_SEED + at, SCRIPTS))
      all.push({ ...project, outcome: (await judge(project, engine, python)).outcome });
  engine.dispose();
  rmSync(root, { recursive: true });
  return all;
}

const count = (some: readonly Judged[], ...outcomes: Outcome[]) =>
  some.filter(({ outcome }) => outcomes.includes(outcome)).length;

function familyRow(family: string, all: readonly Judged[]): Measurement {
  const own = all.filter((each) => each.family === family);
  const [sound, spoilt] = [own.filter((each) => !each.spoilt), own.filter((each) => each.spoilt)];
  const warned = ['right, warned', 'off, warned'] as const;
  const listing = (some: readonly Judged[], outcomes: readonly Outcome[]) =>
    outcomes.map((each) => `${count(some, each)} ${each}`).join('; ');
  const counts = listing(sound, ['proved', 'read', ...warned, 'rejected', 'refused', 'wrong']);
  const caught = `${count(spoilt, 'proved', 'read')} right; ${count(spoilt, 'rejected', 'refused')} withheld; ${listing(spoilt, [...warned, 'wrong'])}`;
  return {
    work: `${family}. Sound: ${counts}. Spoilt: ${caught}`,
    unit: 'scripts',
    ours: own.length,
  };
}

/** The same model, with and without what it recorded. */
function* costOnAdult(): Iterable<Measurement> {
  const project = adultProject();
  if (!project) return;
  const bare = inputFolder('adult-without-record');
  cpSync(project.folder, bare, { recursive: true });
  writeFileSync(join(bare, 'model.json'), modelWithoutRecord(readFileSync(project.model, 'utf8')));
  const times = Array.from({ length: 9 }, () =>
    [project.folder, bare].map((folder) => measureCli(['audit'], folder).ms),
  );
  const [proved, plain] = [0, 1].map((side) => Math.min(...times.map((pair) => pair[side])));
  yield {
    work: `Added to a cold audit of XGBoost on Adult (${Math.round(plain)} ms)`,
    unit: '%',
    ours: 100 * (proved / plain - 1),
    target: { atMost: 15 },
  };
}

export default async function* (): AsyncIterable<Measurement> {
  yield* costOnAdult();
  // The engine looks for its bridge beside the bundle that it is part of.
  cpSync('dist/python-bridge.py', BRIDGE_SCRIPT);
  const all = await judgeAll([peerPython(), ownPython('pandas-2', 'bench/requirements-pandas-2.txt')]);
  for (const family of [...new Set(all.map((each) => each.family))].sort()) yield familyRow(family, all);
  const [recorded, sound] = [
    all.filter(({ family }) => family !== 'no record'),
    all.filter(({ spoilt }) => !spoilt),
  ];
  const share = (outcome: Outcome) => (100 * count(sound, outcome)) / sound.length;
  yield {
    work: `Silently wrong, of ${recorded.length} with a record`,
    unit: 'scripts',
    ours: count(recorded, 'wrong'),
    target: { atMost: 0 },
  };
  yield {
    work: `Off within a stated doubt, of ${recorded.length} with a record`,
    unit: 'scripts',
    ours: count(recorded, 'off, warned'),
  };
  yield {
    work: `Right but with a stated doubt, of ${sound.length} sound`,
    unit: 'scripts',
    ours: count(sound, 'right, warned'),
  };
  yield {
    work: `Rejected, of ${sound.length} sound`,
    unit: '%',
    ours: share('rejected'),
    target: { atMost: 0.5 },
  };
  yield {
    work: `Proved, of ${sound.length} sound`,
    unit: '%',
    ours: share('proved'),
    target: { atLeast: 80 },
  };
}
