// A model with a ratio among its inputs, set against what Python makes of it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { csvOf, evenhand, evenhandJson, scratch } from '../support/cli';
import { python, runScripts } from '../support/python';
import { startWorker } from '../support/worker';
import { BORROWERS, BORROWER_SCRIPT } from '../support/borrowers';

const HELPERS = `
def chances(people):
    return model.predict_proba(features(people).reindex(columns=X.columns, fill_value=0))[:, 1]
`;

function project(expression: string) {
  const folder = scratch({
    'loans.csv': csvOf(BORROWERS),
    'train.py': BORROWER_SCRIPT,
    'peek.py': BORROWER_SCRIPT.replace('joblib.dump', 'print') + HELPERS,
  });
  const [, value] = runScripts([
    [join(folder, 'train.py'), '0'],
    [join(folder, 'peek.py'), expression],
  ]);
  writeFileSync(join(folder, 'peek.py'), '');
  return { folder, value, json: (line: string) => evenhandJson(line.split(' '), folder) };
}

test.skipIf(!python)(
  'effects, importance, LIME and terms recompute what is derived from the column that they change',
  async () => {
    const { json, value } = project(`{
    "income": [chances(df.assign(income=v)).mean() for v in (20000, 90000)],
    "debt": [chances(df.assign(debt=v)).mean() for v in (1000, 30000)],
    "both": [chances(df.assign(debt=1000, income=v)).mean() for v in (20000, 90000)],
    "dti": [model.predict_proba(X.assign(dti=v))[:, 1].mean() for v in (0.1, 0.5)]}`);
    const close = (values: number[]) => values.map((each) => expect.closeTo(each, 9));
    expect((await json('effects --feature income --grid 20000,90000')).values).toEqual(close(value.income));
    expect((await json('effects --feature debt --grid 1000,30000')).values).toEqual(close(value.debt));
    expect((await json('effects --feature dti --grid 0.1,0.5')).values).toEqual(close(value.dti));
    const pair = await json('effects --feature debt --grid 1000 --with income --with-grid 20000,90000');
    expect(pair.values).toEqual([close(value.both)]);
    const raw = ['debt', 'housing', 'income', 'late'];
    expect((await json('importance')).importances.flatMap(({ features }) => features).sort()).toEqual(raw);
    expect((await json('explain --method lime --rows 3')).features.sort()).toEqual(raw);
    expect((await json('decompose')).main.map(({ feature }) => feature).sort()).toEqual(raw);
  },
);

test.skipIf(!python)(
  "each rule's chance is the model's mean on its rows, and names a column once",
  async () => {
    const { folder, json, value: chances } = project('chances(df).tolist()');
    const rows = BORROWERS.map((row, at) => ({ ...row, dti: row.debt / row.income, chance: chances[at] }));
    const holds = (row, { feature, atMost = Infinity, above = -Infinity, oneOf }) =>
      oneOf ? oneOf.includes(String(row[feature])) : row[feature] > above && row[feature] <= atMost;
    const check = (node, own) => {
      for (const child of node.children ?? [])
        check(
          child,
          own.filter((row) => holds(row, child.condition)),
        );
      if (!node.children)
        expect(node.score).toBeCloseTo(own.reduce((sum, { chance }) => sum + chance, 0) / own.length, 9);
    };
    const { tree } = await json('surrogate --leaves 16');
    check(tree, rows);
    const { rulesTable } = await import('../../src/features/effects/document/surrogate');
    for (const [, , when] of rulesTable({ tree, scale: 'probability', target: '' } as never).rows)
      expect(when.split('dti').length).toBeLessThanOrEqual(2);
    const say = async (line: string) => evenhand(line.split(' '), { cwd: folder });
    expect((await say('explain --rows 3')).stdout).toMatch(
      /dti = 0\.\d{1,5} [^]*interventional[^]*dti \(from debt and income\)/,
    );
    expect((await say('counterfactuals --row 3')).stdout).toMatch(/from default = \d to default = \d/);
    expect(await say('what-if --row 3 --set income=0')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/infinite value/),
    });
  },
);

test.skipIf(!python)("a new person is explained as the same row of the audit's file is", async () => {
  const { folder } = project('0');
  const newRows = join(folder, 'new.csv');
  const { income, debt, late, housing } = BORROWERS[5];
  writeFileSync(newRows, csvOf([{ income, debt, late, housing }]));
  const worker = startWorker();
  const [{ audit }] = (await worker.call('discover', { root: folder })).plans;
  const about = (row: number) => ({
    row,
    rows: { first: row, last: row },
    edits: [['late', '0']],
    audience: 'applicant',
  });
  const bare = (result: unknown) =>
    JSON.stringify(result, (key, each) => (/^rows?$/.test(key) ? undefined : each));
  for (const method of ['explain', 'lime', 'whatIf', 'counterfactuals', 'trust', 'exportFor'] as const)
    expect(
      bare(await worker.call(method, { audit: { ...audit, newRows }, ...about(0) } as never)),
      method,
    ).toBe(bare(await worker.call(method, { audit, ...about(5) } as never)));
});
