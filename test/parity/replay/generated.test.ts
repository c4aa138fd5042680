import { expect, test } from 'vitest';
import { createEngine } from '../../../src/engine/engine';
import { scratch } from '../../support/cli';
import { generateProjects, judge } from './judge';

const python = process.env.EVENHAND_TEST_PYTHON;

test.skipIf(!python)(
  'generated scripts are replayed as Python runs them, and spoilt ones are caught',
  async () => {
    const engine = createEngine({ threads: 1 });
    const results = [];
    for (const project of generateProjects(python!, scratch(), 1, 80))
      results.push({ ...project, heldOut: undefined, ...(await judge(project, engine, python!)) });
    await engine.dispose();

    const sound = results.filter(({ spoilt }) => !spoilt);
    const recorded = results.filter(({ family }) => family !== 'no record');
    expect([...sound, ...recorded].filter(({ outcome }) => outcome === 'wrong')).toEqual([]);
    expect(sound.filter(({ outcome }) => outcome === 'rejected')).toEqual([]);
    expect(sound.filter(({ outcome }) => outcome === 'proved').length).toBeGreaterThan(0.7 * sound.length);
  },
  300_000,
);
