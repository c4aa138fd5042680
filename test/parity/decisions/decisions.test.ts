import { describe, expect, it } from 'vitest';
import { evenhand, evenhandJson } from '../../support/cli';
import { countsOf, flagsOf, projectsOf, python } from './projects';

describe.skipIf(!python).each(['rules.py', 'rows.py'])('the decisions that Python makes in %s', (fixture) => {
  const { names, built } = projectsOf(fixture);

  it.each(names)('%s', async (name) => {
    const { folder, truth, unknown } = built[name];
    const flags = [...flagsOf(built[name]), '--protected', 'race'];
    if (unknown) {
      const { status, stdout, stderr } = await evenhand(
        ['check', ...flags, '--min-ratio', '0', '--max-difference', '1'],
        { cwd: folder },
      );
      expect(stdout + stderr).toMatch(unknown === 'rule' ? /--threshold/ : /--held-out/);
      expect(status).toBe(2);
      return;
    }
    const audit = await evenhandJson(['audit', ...flags], folder);
    expect(countsOf(audit)).toEqual(truth);
    expect(audit.basis.filter(({ standing }: any) => standing === 'unknown')).toEqual([]);
  });
});
