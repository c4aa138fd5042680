import { describe, expect, it } from 'vitest';
import { evenhand, evenhandJson } from '../../support/cli';
import { projectsOf, python, countsOf } from './projects';

describe.skipIf(!python)('what the outputs mean', () => {
  const { names, built } = projectsOf('outcomes.py');
  const audit = (name: string, ...flags: string[]) => evenhandJson(['audit', ...flags], built[name].folder);
  const byRace = (name: string, ...flags: string[]) => audit(name, '--protected', 'race', ...flags);
  const factOf = ({ basis }: any, name: string) => basis.find(({ fact }: any) => fact === name);
  const parityOf = ({ attributes }: any) =>
    attributes[0].checks.find(({ criterion }: any) => criterion === 'demographic-parity');
  const valuesOf = ({ attributes }: any, metric: string) =>
    Object.fromEntries(
      attributes[0].groups.map((group: any) => [group.values[0], expect.closeTo(group[metric].value, 6)]),
    );

  it.each(names.filter((name) => /harm|benefit|turns round/.test(name)))('%s', async (name) => {
    const { truth, favourable } = built[name];
    const rates = Object.values<number[]>(truth).map(([size, ones]) =>
      favourable === '1' ? ones / size : 1 - ones / size,
    );
    const result = await byRace(name);
    expect(factOf(result, 'favourable').standing).toBe('guessed');
    const { lower, higher } = parityOf(result).pair;
    expect([lower.rate, higher.rate]).toEqual([
      expect.closeTo(Math.min(...rates), 9),
      expect.closeTo(Math.max(...rates), 9),
    ]);
  });

  it('leaves the direction unknown without a word of it', async () => {
    const result = await byRace('no word of the direction');
    expect(factOf(result, 'favourable').standing).toBe('unknown');
    expect(countsOf(result)).toEqual(built['no word of the direction'].truth);
  });

  it('audits each model that a loop saves', async () => {
    const first = await byRace('a loop of models');
    const audits = [first, ...first.otherAudits];
    expect(Object.fromEntries(audits.map((each: any) => [each.title.split(' ')[0], countsOf(each)]))).toEqual(
      built['a loop of models'].numbers,
    );
  });

  it("gives letters and mitigation the script's cut-off", async () => {
    const { folder, numbers } = built['a low cut-off'];
    const letter = await evenhand(['export', '--for', 'applicant', '--row', `${numbers.row}`], {
      cwd: folder,
    });
    expect(letter.stdout).toMatch(/was not in your favour/);
    const { groups, model, standIn, options } = await evenhandJson(
      ['mitigate', '--protected', 'race', '--method', 'reweigh'],
      folder,
    );
    const total = (of: (n: number, at: number) => number) =>
      groups.reduce((sum: number, { n }: any, at: number) => sum + of(n, at), 0);
    for (const measured of [model, standIn, options[0].after])
      expect(total((n, at) => n * measured.groups[at].favourable) / total(Number)).toBeCloseTo(
        numbers.cleared,
        1,
      );
  });

  it('turns a log target back', async () => {
    expect(built['a log target'].numbers).toEqual(valuesOf(await byRace('a log target'), 'meanPrediction'));
  });

  it('counts people without a label in selection rates, as Fairlearn does', async () => {
    const name = 'people without a label';
    const result = await byRace(name, '--data', 'loans.csv', '--prediction', 'approved', '--label', 'repaid');
    expect(built[name].numbers).toEqual(valuesOf(result, 'selectionRate'));
  });

  it('bands scaled ages as it would the raw ones', async () => {
    const [scaled, raw] = await Promise.all(
      ['scaled.csv', 'raw.csv'].map((data) =>
        audit(
          'ages that a saved scaler has scaled',
          '--data',
          data,
          '--prediction',
          'approved',
          '--protected',
          'age',
        ),
      ),
    );
    expect(countsOf(scaled)).toEqual(countsOf(raw));
  });
});
