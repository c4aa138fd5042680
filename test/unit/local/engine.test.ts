import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csvOf, scratch } from '../../support/cli';
import { modelWithoutRecord } from '../../support/hiring';
import { loanAudit, loanFile, testEngine } from '../../support/loans';

const call = testEngine();
const page = { offset: 0, limit: 5, filter: {} };
const hiring = (name: string) => join(import.meta.dirname, '../../../examples/hiring', name);
const editsOf = (changes) => changes.map(({ column, to }) => [column, String(to)]);

describe.each(['approved', 'limit', 'tier'])('the %s model, with no label or protected column', (kind) => {
  const audit = loanAudit(kind, { label: undefined });

  test('lists its rows with the scores that it predicts', async () => {
    const { scores } = await call('predict', { audit });
    const { rows, decisions } = await call('listRows', { audit, ...page });
    expect(rows.map(({ score }) => score)).toEqual(
      scores.slice(0, 5).map((own: any) => Math.max(...[own].flat())),
    );
    expect(decisions !== undefined).toBe(kind === 'approved');
  });

  test('is explained in every way that suits it', async () => {
    const { content }: any = await call('exportFor', { audit, audience: 'developer', row: 1 });
    expect(content.row.path.output).toBeCloseTo(content.row.shap.outputs[0], 3);
    expect(content.row.trust.methods.map(({ deletionGain }) => deletionGain > 0)).toEqual([true, true, true]);
    expect('reason' in content.row.counterfactuals).toBe(kind === 'limit');
    expect(content.fairness.reason).toMatch(/protected/);
  });
});

test('rows whose labels are still blank are listed and explained', async () => {
  const rows = [...Array(20).keys()].map((n) => ({
    income: 20_000 + 3000 * n,
    debt: 0.3,
    years: 9,
    owner: 1,
    region: n % 4,
    approved: '',
  }));
  const audit = loanAudit('approved', { data: join(scratch({ 'new.csv': csvOf(rows) }), 'new.csv') });
  expect((await call('listRows', { audit, ...page })).total).toBe(20);
  const { content, notes }: any = await call('exportFor', { audit, audience: 'applicant', row: 0 });
  expect(content.outcome).toMatch(/in your favour/);
  expect(notes.join()).toContain('--adverse');
});

test.each(['model.json', 'network.onnx'])(
  'counterfactuals for %s keep to the config, and hold as what-ifs',
  async (model) => {
    const order = ['School', 'Bachelor', 'Master'];
    const audit = {
      data: hiring('applicants.csv'),
      model: hiring(model),
      protected: ['golf_club'],
      immutable: ['Referred'],
      increaseOnly: ['degree', 'years_experience'],
      categoryOrder: { degree: order },
    };
    const changed = new Set();
    for (let row = 0; row < 12; row++) {
      const { counterfactuals, original } = await call('counterfactuals', { audit, row, options: 4 });
      for (const { column, from, to } of counterfactuals.flatMap(({ changes }) => changes) as any) {
        changed.add(column);
        if (column === 'degree') expect(order.indexOf(to)).toBeGreaterThan(order.indexOf(from));
        if (column === 'years_experience') expect(to).toBeGreaterThan(from);
      }
      const { edited } = await call('whatIf', { audit, row, edits: editsOf(counterfactuals[0].changes) });
      expect(edited.positive).toBe(!original.positive);
      expect(edited.score).toBeCloseTo(counterfactuals[0].score, 5);
    }
    expect(changed).toContain('degree');
    expect(changed).not.toContain('golf_club');
    expect(changed).not.toContain('referred');
  },
);

test("a what-if that copies another row gets that row's explanation", async () => {
  const audit = loanAudit('approved');
  const other = await call('explain', { audit, rows: { first: 9, last: 9 } });
  const edits: any = other.features.map((name, at) => [name, String(other.cells[0][at])]);
  const { explanation } = await call('whatIf', { audit, row: 0, edits });
  expect([explanation.values, explanation.scores]).toEqual([other.values, other.scores]);
});

test('a value that the script derives follows its parts, and a protected part stays', async () => {
  const rows = readFileSync(loanFile('loans.csv'), 'utf8').replace('debt', 'owed');
  const root = scratch({
    'loans.csv': rows,
    'model.json': modelWithoutRecord(readFileSync(loanFile('approved.json'), 'utf8')),
    'train.py': `import pandas as pd
from xgboost import XGBClassifier
df = pd.read_csv("loans.csv")
df["debt"] = df["owed"] * (df["years"] / 15)
model = XGBClassifier().fit(df[["income", "debt", "years", "owner", "region"]], df["approved"])
model.save_model("model.json")
`,
  });
  const {
    plans: [{ audit }],
  } = await call('planCommand', {
    root,
    script: join(root, 'train.py'),
    overrides: { protected: ['owed'] },
  });
  const edits: any = [
    ['owed', '0.25'],
    ['years', '30'],
  ];
  const { explanation } = await call('whatIf', { audit, row: 0, edits });
  expect(explanation.cells[0][explanation.features.indexOf('debt')]).toBe(0.5);
  const { counterfactuals } = await call('counterfactuals', { audit, row: 0, options: 8 });
  expect(counterfactuals.length).toBeGreaterThan(0);
  expect(JSON.stringify(counterfactuals)).not.toMatch(/debt|owed/);
});
