import { describe, expect, it } from 'vitest';
import { evenhand } from '../../support/cli';
import { countsOf, projectsOf, python } from './projects';

describe.skipIf(!python)('the saved model as a witness of the replay', () => {
  const { names, built } = projectsOf('proofs.py');

  it.each(names)('%s', async (name) => {
    const { folder, truth, standings, says, refusal } = built[name];
    const { status, stdout, stderr } = await evenhand(
      ['audit', 'train.py', '--protected', 'race', '--json'],
      { cwd: folder },
    );
    if (refusal) return expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining(refusal)]);
    expect(status, stderr).toBe(0);
    const audit = JSON.parse(stdout);
    const facts = audit.basis.filter(({ fact }: any) => fact === 'preparation' || fact === 'rows');
    if (truth) expect(countsOf(audit)).toEqual(truth);
    if (standings) expect(facts.map(({ standing }: any) => standing).join(' ')).toBe(standings);
    if (says) expect([...facts.map(({ text }: any) => text), stderr].join()).toContain(says);
  });
});
