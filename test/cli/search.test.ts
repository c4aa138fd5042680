// The search is applied, run in Python, and audited.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createEngine } from '../../src/engine/engine';
import { mitigatedCells } from '../../src/script/mitigation/edit';
import { csvOf, evenhand, scratch } from '../support/cli';
import { hiringFiles, hiringRows } from '../support/hiring';
import { python, runScripts } from '../support/python';
import { ENVIRONMENT } from '../unit/script/support';

const engine = createEngine({ threads: 1 });
afterAll(() => engine.dispose());

const scriptOf = (
  model: string,
  end = 'print(roc_auc_score(b_test, model.predict(A_test)))',
) => `import joblib, pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from xgboost import XGBClassifier
people = pd.read_csv("applicants.csv")
A = pd.get_dummies(people[["gender", "years_experience", "test_score", "interview_score", "golf_club"]])
b = people["hired"]
A_train, A_test, b_train, b_test = train_test_split(A, b, test_size=0.4, random_state=0)
model = ${model}
model.fit(A_train, b_train)
joblib.dump(model, "model.joblib")
${end}
`;
const project = (script: string) => scratch({ ...hiringFiles('applicants.csv'), 'train.py': script });
const run = (roots: string[], expression = '0') =>
  runScripts(roots.map((root) => [join(root, 'train.py'), expression]));

async function auditOf(root: string, overrides = {}) {
  const place = { root, script: join(root, 'train.py'), overrides: { protected: ['gender'], ...overrides } };
  return (await engine.call('planCommand', place)).plans[0].audit;
}

describe.skipIf(!python)('a search', () => {
  test('keeps its promise, with the same share selected and without the group', async () => {
    const cases = [
      {
        root: project(scriptOf('LogisticRegression(class_weight="balanced", max_iter=500)', '')),
        exact: true,
      },
      {
        root: project(scriptOf('XGBClassifier(n_estimators=20, max_depth=3, scale_pos_weight=4)')),
        python,
        exact: true,
      },
      { root: project(scriptOf('RandomForestClassifier(10, max_depth=5, class_weight={0: 1, 1: 3})')) },
    ];
    const roots = cases.map(({ root }) => root);
    run(roots);
    for (const { root, python } of cases) {
      const [audit, question] = [await auditOf(root, { python }), { budget: 10, maxLoss: 0.1 }];
      const { options, standIn, search, metric } = await engine.call('mitigations', {
        audit,
        ...question,
        method: 'search',
      });
      const { id, needsGroup, before, after } = options.find(({ suggested }) => suggested)!;
      expect([needsGroup, standIn!.isOwn, metric]).toEqual([
        false,
        python !== undefined,
        root === roots[0] ? 'recall' : 'auc',
      ]);
      expect(search!.tried.length).toBeLessThanOrEqual(11);
      expect(before.difference).toBe(
        (await engine.call('audit', { audit })).attributes[0].checks[0].difference,
      );
      expect(after.difference).toBeLessThan(before.difference! / 2);
      await engine.call('saveMitigation', {
        audit,
        ...question,
        option: id,
        outScript: audit.script,
        force: true,
      });
      expect(await engine.call('keptPromise', { audit: await auditOf(root) })).not.toHaveProperty('achieved');
    }
    const rates = run(
      roots,
      '[float(each) for each in pd.Series(model.predict_proba(A_test)[:, 1] >= FAIR_THRESHOLD, A_test.index).groupby(people.gender).mean()]',
    );
    for (const [at, { root, exact }] of cases.entries()) {
      const { promised, achieved } = (await engine.call('keptPromise', { audit: await auditOf(root) }))!;
      expect(rates[at], readFileSync(join(root, 'train.py'), 'utf8')).toEqual([
        expect.any(Number),
        expect.any(Number),
      ]);
      const gap = Math.abs(rates[at][0] - rates[at][1]);
      expect(achieved!.difference).toBeCloseTo(gap, 9);
      if (exact)
        expect([gap, achieved!.selected]).toEqual([
          expect.closeTo(promised.gap[1], 2),
          expect.closeTo(promised.selected, 2),
        ]);
      else expect(Math.abs(gap - promised.gap[1])).toBeLessThan(0.1);
    }
    expect((await evenhand(['audit'], { cwd: roots[0] })).stdout).toMatch(
      /Label: hired[^]*keeps its promise[^]*Promised[^]*Achieved/,
    );
  });

  test('falls back to a stand-in for an estimator that needs its columns by name', async () => {
    const imports = `from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import make_pipeline
`;
    const named =
      'make_pipeline(make_column_transformer(("passthrough", ["test_score"])), LogisticRegression())';
    const root = project(imports + scriptOf(`VotingClassifier([("only", ${named})], voting="soft")`));
    run([root]);
    const { standIn } = await engine.call('mitigations', {
      audit: await auditOf(root, { python }),
      method: 'reweigh',
    });
    expect(standIn).toMatchObject({ isOwn: false, notes: [expect.stringContaining('cannot be refitted')] });
  });

  test('writes settings and a coarser column that Python and the next audit follow', async () => {
    const root = project(scriptOf('LogisticRegression(max_iter=500)'));
    const [path, columns] = [
      join(root, 'train.py'),
      Object.keys(hiringRows()[0]).map((name) => ({ name, kind: 'number' })),
    ];
    const changes = [
      { kind: 'settings', values: { C: 0.01 } },
      { kind: 'coarsen', column: 'test_score', step: 20 },
    ] as const;
    const mitigation = {
      remedy: { kind: 'retrain', changes },
      columns: [],
      isPositiveLast: true,
      hasProbabilities: true,
      seed: 0,
    } as const;
    writeFileSync(
      path,
      mitigatedCells(
        [readFileSync(path, 'utf8')],
        { ...ENVIRONMENT, header: () => columns } as any,
        0,
        mitigation,
      )[0],
    );
    const [[strength, remainder, selected]] = run(
      [root],
      '[model.C, float((A_test.test_score % 20).max()), float(model.predict(A_test).mean())]',
    );
    expect([strength, remainder]).toEqual([0.01, 0]);
    const { model } = await engine.call('mitigations', { audit: await auditOf(root), method: 'thresholds' });
    expect(model.selected).toBeCloseTo(selected, 9);
  });
});

const saved = (scoreOf: (row: Record<string, string>) => number) =>
  scratch({
    'd.csv': csvOf(
      hiringRows()
        .slice(0, 2000)
        .map((row) => ({
          gender: row.gender,
          test_score: row.test_score,
          hired: row.hired,
          score: scoreOf(row),
        })),
    ),
  });
const mitigate = (cwd: string, flags: string) =>
  evenhand(`mitigate --data d.csv --score score --label hired --protected gender ${flags}`.split(' '), {
    cwd,
  });

test('a stand-in that misses the real gap promises nothing, though weights can still be written', async () => {
  const cwd = saved((row) => Number(row.test_score) / 150 + 0.2 * +(row.gender === 'Male'));
  const { status, stdout, stderr } = await mitigate(cwd, '--method reweigh --out w.csv --json');
  expect([status, JSON.parse(stdout).after, stderr]).toEqual([
    0,
    null,
    expect.stringContaining('can promise nothing'),
  ]);
  expect(readFileSync(join(cwd, 'w.csv'), 'utf8')).toMatch(/^.*sample_weight\n/);
});

test('finding no better alternative is a result', async () => {
  const cwd = project(scriptOf('LogisticRegression()').replace(/people\[\[.*\]\]/, 'people[["test_score"]]'));
  const { status, stdout } = await evenhand('mitigate --protected gender --method search'.split(' '), {
    cwd,
  });
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^No better alternative was found[^]*No change/),
  ]);
});
