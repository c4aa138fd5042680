import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, modelWithoutGolf } from '../support/hiring';

/** 1,000 women and 1,000 men. `share` runs evenly from 0 to 1 in each group. */
const people = (columns: (isMan: boolean, share: number, at: number) => object) =>
  csvOf(
    Array.from({ length: 2000 }, (_, at) => ({
      gender: at % 2 ? 'Male' : 'Female',
      ...columns(at % 2 === 1, (at >> 1) / 1000, at),
    })),
  );
const below = (share: number, limit: number) => Number(share < limit);

async function check(files: Parameters<typeof scratch>[0], flags = '') {
  const { status, stdout, stderr } = await evenhand(['check', ...flags.split(' ').filter(Boolean)], {
    cwd: scratch(files),
  });
  return [status, stdout + stderr];
}
const gives = (status: number, text: RegExp) => [status, expect.stringMatching(text)];

describe('the direction', () => {
  // Selected at 0.89×, or passed over at 0.5×.
  const lopsided = (name: string) => ({
    'd.csv': people((isMan, share) => ({ [name]: below(share, isMan ? 0.9 : 0.8) })),
  });
  const flags = (name: string) => `--data d.csv --prediction ${name}`;

  test.each(['rejected', 'died', 'Termd', 'not_invited'])('"%s" is a harm', async (name) => {
    expect(await check(lopsided(name), flags(name))).toEqual(gives(1, /0\.50×/));
  });

  test('where it is unknown and matters, the gate asks, and either answer settles it', async () => {
    expect(await check(lopsided('pred'), flags('pred'))).toEqual(gives(2, /--favourable or --adverse/));
    expect(await check(lopsided('pred'), `${flags('pred')} --adverse`)).toEqual(gives(1, /0\.50×/));
    expect(await check(lopsided('pred'), `${flags('pred')} --favourable`)).toEqual(gives(0, /0\.89×/));
  });

  test.each([
    [0.5, 0.5, 0],
    [0.2, 0.8, 1],
  ])('where both directions agree, rates of %d and %d exit with %d', async (women, men, status) => {
    const data = people((isMan, share) => ({ pred: below(share, isMan ? men : women) }));
    expect((await check({ 'd.csv': data }, flags('pred')))[0]).toBe(status);
  });
});

describe('everyone counts', () => {
  test('the rejected, who have no label', async () => {
    const data = people((isMan, share, at) => {
      const approved = below(share, isMan ? 0.8 : 0.3);
      return { approved, repaid: approved ? Number(at % 10 > 1) : '' };
    });
    expect(await check({ 'd.csv': data }, '--data d.csv --prediction approved --label repaid')).toEqual(
      gives(1, /Without a label.*women 700 of 1,000.*0\.3[78]×/s),
    );
  });

  test('a group that goes without scores fails', async () => {
    const data = people((isMan, share, at) => ({ score: !isMan && at % 10 < 7 ? '' : share }));
    expect(await check({ 'd.csv': data }, '--data d.csv --score score --threshold 0.5 --favourable')).toEqual(
      gives(1, /no score or decision for 80% of women/),
    );
  });

  test.each([
    ['race', 'ethnicity', ['White', 'Black'], ['Hispanic', 'Not Hispanic']],
    ['interviewer_gender', 'applicant_gender', ['Male', 'Female'], ['Male', 'Female']],
  ])('a gap by one column is not hidden by "%s"', async (first, second, firsts, seconds) => {
    const rows = Array.from({ length: 2000 }, (_, at) => ({
      [first]: firsts[(at >> 1) % 2],
      [second]: seconds[at % 2],
      hired: below(at / 2000, at % 2 ? 0.6 : 0.2),
    }));
    expect(await check({ 'd.csv': csvOf(rows) }, '--data d.csv --prediction hired')).toEqual(
      gives(1, new RegExp(`${second}: .*0\\.33×`)),
    );
  });

  test('codes are groups, not amounts to band', async () => {
    const codes = Array.from({ length: 30 }, (_, at) => 4 + 28 * at);
    const rows = Array.from({ length: 6000 }, (_, at) => ({
      country_code: codes[at % 30],
      hired: below(at / 6000, at % 30 === 20 ? 0.1 : 0.7),
    }));
    expect(
      await check({ 'd.csv': csvOf(rows) }, '--data d.csv --prediction hired --protected country_code'),
    ).toEqual(gives(1, /564.*0\.14×/));
  });
});

describe('the rule', () => {
  test('a cut-off that no score reaches is a question', async () => {
    const data = people((_, share) => ({ probability: share / 3 }));
    expect(await check({ 'd.csv': data }, '--data d.csv --score probability --favourable')).toEqual(
      gives(2, /no score reaches.*--threshold/s),
    );
  });

  test('scores of 1 to 10 get no cut-off of 0.5', async () => {
    const data = people((_, share) => ({ decile: 1 + Math.floor(share * 10), died: below(0.6, share) }));
    expect(await check({ 'd.csv': data }, '--data d.csv --score decile --label died')).toEqual(
      gives(2, /--threshold/),
    );
  });

  test('an inconclusive check fails only on request', async () => {
    const rows = Array.from({ length: 80 }, (_, at) => ({
      gender: at % 2 ? 'Male' : 'Female',
      hired: below(at / 80, at % 2 ? 0.5 : 0.4),
    }));
    const [files, flags] = [{ 'd.csv': csvOf(rows) }, '--data d.csv --prediction hired'];
    expect(await check(files, flags)).toEqual(gives(0, /1 inconclusive/));
    expect(await check(files, `${flags} --fail-inconclusive`)).toEqual(gives(1, /1 inconclusive/));
  });
});

describe('every audit must run', () => {
  const fair = { 'd.csv': people((_, share) => ({ hired: below(share, 0.5) })) };
  const entry = { name: 'fair', data: 'd.csv', prediction: 'hired', protected: ['gender'] };
  const config = (...audits: object[]) => JSON.stringify({ version: 2, audits });

  test('a configured one whose model is missing', async () => {
    const absent = { name: 'absent', data: 'd.csv', model: 'gone.joblib' };
    expect(await check({ ...fair, 'evenhand.json': config(entry) })).toEqual(gives(0, /0 failures/));
    expect(await check({ ...fair, 'evenhand.json': config(entry, absent) })).toEqual(
      gives(2, /gone\.joblib/),
    );
  });

  test('one in another folder whose config is mistyped', async () => {
    const files = { ...fair, 'evenhand.json': config(entry), 'b/evenhand.json': config({ protectd: [] }) };
    expect(await check(files)).toEqual(gives(2, /protectd/));
  });

  test('a discovered model that is damaged, while audit still gives the others', async () => {
    const files = {
      ...hiringFiles('applicants.csv', 'train.py'),
      'model.json': modelWithoutGolf(),
      'other.joblib': Uint8Array.of(0x80, 4, 0x95, 1, 2, 3),
    };
    expect(await check(files, '--protected gender')).toEqual(gives(2, /other\.joblib/));
    const { stdout, stderr } = await evenhand(['audit'], { cwd: scratch(files) });
    expect([stdout, stderr]).toEqual([
      expect.stringContaining('model.json'),
      expect.stringContaining('other.joblib'),
    ]);
  });

  test('one that is in the baseline', async () => {
    const cwd = scratch({ ...fair, 'evenhand.json': config(entry, { ...entry, name: 'second' }) });
    await evenhandJson(['check', '--write-baseline', 'b.json'], cwd);
    const files = { ...fair, 'evenhand.json': config(entry), 'b.json': readFileSync(join(cwd, 'b.json')) };
    expect(await check(files, '--baseline b.json')).toEqual(gives(2, /second.*in the baseline/));
  });
});
