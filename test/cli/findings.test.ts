import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/engine/engine';
import { findingsOf } from '../../src/features/hints/document/findings';
import { headlinesOf } from '../../src/features/hints/document/headlines';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { hasPublicData, publicData } from '../support/public-data';

const words = (text: string) => text.split(' ');

/** `[race, sex, people, selected]` */
type Cell = readonly [string, string, number, number];
const decisions = (cells: readonly Cell[]) =>
  csvOf(
    cells.flatMap(([race, sex, people, selected]) =>
      Array.from({ length: people }, (_, at) => ({ race, sex, hired: Number(at < selected) })),
    ),
  );
const bothSexes = (race: string, people: number, selected: number): Cell[] => [
  [race, 'F', people, selected],
  [race, 'M', people, selected],
];
const FLAGS = words('--data d.csv --prediction hired --no-label --favourable --protected race,sex');

test('the gap that affects most people leads, and its intersection is not a second finding', async () => {
  const cwd = scratch({
    'd.csv': decisions([
      ['Black', 'F', 200, 24],
      ['Black', 'M', 200, 40],
      ['White', 'F', 2000, 600],
      ['White', 'M', 2000, 1000],
    ]),
  });
  const { stdout } = await evenhand(['audit', ...FLAGS], { cwd });
  expect(stdout.match(/^✗ [^:]+/gm)).toEqual(['✗ sex', '✗ race']);
  // (1,040 − 624) of 2,200 women, and 40% − 16% of 400 people.
  expect(stdout).toMatch(
    /Affects 2,200 people: women\. .* about 420 more[^]*Affects 400 people: Black\. .* about 96 more/,
  );
  expect((await evenhand(['audit', ...FLAGS, '--all'], { cwd })).stdout).toMatch(
    /✗ race × sex: .* as its parts lead one to expect/,
  );

  const { status, stdout: json } = await evenhand(['check', ...FLAGS, '--json'], { cwd });
  expect([status, JSON.parse(json).failures, JSON.parse(json).audits[0].checks.length]).toEqual([1, 2, 3]);
});

test("accepting an attribute's gap covers its intersections on that criterion, and on no other", async () => {
  // Wrong selections differ by 8 points in each attribute, and so by 16 between two of their intersections.
  const rows = (['Black', 'White'] as const).flatMap((race, r) =>
    ['F', 'M'].flatMap((sex, s) =>
      Array.from({ length: 4000 }, (_, at) => {
        const merit = Number(at >= 3800);
        return { race, sex, merit, hired: Number(merit === 1 || at < 3800 * (0.02 + 0.08 * (r + s))) };
      }),
    ),
  );
  const checked = (criterion: string | undefined, ...subjects: string[]) => {
    const accepted = subjects.map((subject) => ({
      rule: 'fairness-gap',
      subject,
      criterion,
      reason: 'Reviewed.',
    }));
    const audit = {
      data: 'd.csv',
      prediction: 'hired',
      label: 'merit',
      adverse: false,
      protected: ['race', 'sex'],
      accepted,
    };
    const cwd = scratch({
      'd.csv': csvOf(rows),
      'evenhand.json': JSON.stringify({ version: 2, audits: [audit] }),
    });
    return evenhand(['check'], { cwd });
  };
  const { status, stdout } = await checked('demographic-parity', 'race', 'sex');
  expect([status, stdout.match(/^✗ race × sex.*/gm)]).toEqual([
    1,
    [expect.stringMatching(/16 points .* fails equalized odds$/)],
  ]);
  expect((await checked(undefined, 'race', 'sex', 'race × sex')).status).toBe(0);
});

test('a sentence about a small group gives its count', async () => {
  const cwd = scratch({ 'd.csv': decisions([...bothSexes('White', 500, 250), ...bothSexes('Sami', 12, 0)]) });
  expect((await evenhand(['audit', ...FLAGS], { cwd })).stdout).toContain(
    'race: Sami (24 people) selected at 0.00× the rate of White',
  );
});

describe('--reference-group', () => {
  const files = {
    'd.csv': decisions([
      ...bothSexes('Asian', 5000, 2500),
      ...bothSexes('Black', 5000, 1850),
      ...bothSexes('White', 5000, 2150),
    ]),
  };

  test('compares the others with it alone', async () => {
    const cwd = scratch(files);
    const ratioWith = async (...flags: string[]) =>
      (await evenhandJson(['audit', ...FLAGS, ...flags], cwd)).attributes[0].checks[0].ratio;
    expect(await ratioWith()).toBeCloseTo(1850 / 2500, 12);
    expect(await ratioWith('--reference-group', 'Race=white')).toBeCloseTo(2150 / 2500, 12);
  });

  test.each([
    ['race=Purple', /no "Purple" in "race".*only "Asian", "Black", "White"/],
    ['town=Leeds', /"town" has a reference group .* not protected/],
    ['White', /as in race=White/],
  ])('refuses %s', async (given, message) => {
    const { status, stderr } = await evenhand(['audit', ...FLAGS, '--reference-group', given], {
      cwd: scratch(files),
    });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

test('after a retrain, the hint gives the change for the same two groups, whatever a tiny group does', async () => {
  const run = (black: number, tiny: number) =>
    decisions([
      ...bothSexes('White', 2000, 1000),
      ...bothSexes('Black', 1000, black),
      ['Sami', 'F', 18, tiny],
    ]);
  const cwd = scratch({ 'before.csv': run(180, 1), 'after.csv': run(120, 5) });
  const engine = createEngine({ threads: 1 });
  const [before, after] = ['before.csv', 'after.csv'].map((name) => ({
    audit: {
      data: join(cwd, name),
      prediction: 'hired',

      adverse: false,
      protected: ['race'],
    },
  }));
  const history = [await engine.call('describeRun', before), await engine.call('describeRun', after)];
  const audit = await engine.call('audit', after);
  engine.dispose();
  const findings = findingsOf({ fit: { features: [], label: null } as any, audit, history });
  expect(findings.map(({ title }) => title)).toEqual([
    'race: Black selected at 0.24× the rate of White · fails four-fifths · was 0.36×',
    'race: the gap between Black and White has widened, 0.36× → 0.24×, since the last training',
  ]);
  expect(findings[0].brief).toBe('race 0.36× → 0.24×');
  expect(JSON.stringify(history)).not.toMatch(/Black|White|Sami/);
});

test('copies of a saved score are not proxies, and a real one still is', async () => {
  const rows = Array.from({ length: 2000 }, (_, at) => {
    const [sex, club] = [at % 2, Number(at % 10 < (at % 2 ? 8 : 2))];
    const score = ((at * 37) % 50) / 100 + 0.4 * club;
    const band = score < 0.3 ? 'low' : score < 0.6 ? 'medium' : 'high';
    return {
      sex: 'FM'[sex],
      club,
      score,
      points: 900 - Math.round(600 * score),
      band,
      passed: Number(score >= 0.5),
    };
  });
  const { attributes, context } = await evenhandJson(
    words('proxies --data d.csv --score score --no-label --favourable --protected sex'),
    scratch({ 'd.csv': csvOf(rows) }),
  );
  expect(attributes[0].proxies).toMatchObject([{ features: ['club'], revealing: true }]);
  expect(context.notes).toContain('Left out, as the score in another form: points, band and passed.');
});

describe.skipIf(!hasPublicData)('on public data', () => {
  test("COMPAS's sentence and columns are both of being cleared", async () => {
    const flags = '--score decile_score --threshold 5 --label two_year_recid --adverse --protected race';
    const { stdout } = await evenhand(['audit', '--data', publicData('compas.csv'), ...words(flags)]);
    // ProPublica's table: 1,522 of 3,696 and 1,600 of 2,454 are low risk, and 44.85% and 23.45% are wrongly flagged.
    expect(stdout).toContain('African-American cleared at 0.63× the rate of Caucasian');
    expect(stdout).toMatch(/People +Cleared +Wrongly cleared +Wrongly flagged/);
    expect(stdout).toMatch(/African-American +3,696 +41\.2% \S+ +28\.0% \S+ +44\.8%/);
  });

  test('Adult with four protected columns has at most 12 findings and one line of gaps', async () => {
    const cwd = scratch({
      'adult.csv': readFileSync(publicData('adult.csv')),
      'train.py': [
        'import pandas as pd',
        'from sklearn.ensemble import HistGradientBoostingClassifier',
        'df = pd.read_csv("adult.csv")',
        'X = pd.get_dummies(df.drop(columns=["income", "sex", "race", "fnlwgt"]))',
        'HistGradientBoostingClassifier().fit(X, df["income"] == ">50K")',
      ].join('\n'),
    });
    const { findings } = await evenhandJson(['scan', 'train.py'], cwd);
    expect(findings.length).toBeLessThanOrEqual(12);
    expect(new Set(findings.map(({ rule, subject }: any) => `${rule} ${subject}`)).size).toBe(
      findings.length,
    );
    const { stdout } = await evenhand(['audit', 'train.py'], { cwd });
    expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(45);

    const audit = await evenhandJson(['audit', 'train.py'], cwd);
    expect(audit.attributes).toHaveLength(15);
    const fit: any = { features: ['age', 'native_country'], label: 'income' };
    expect(headlinesOf(findingsOf({ fit, audit }), () => 0, audit.context).map(({ title }) => title)).toEqual(
      [
        expect.stringMatching(
          /^preview · Gaps: age 0\.0\d× · sex 0\.\d\d× · race 0\.\d\d× · native_country 0\.\d\d×/,
        ),
        'Protected inputs: age, native_country',
      ],
    );
  }, 120_000);
});
