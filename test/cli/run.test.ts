import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows } from '../support/hiring';
import { python } from '../support/python';
import { groupsOf } from '../support/watched';

const LOAD = `import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
df = pd.read_csv("applicants.csv")
`;
const FIT = `train, test = train_test_split(df)
columns = ["test_score", "golf_club"]
model = LogisticRegression().fit(train[columns], train.hired)
`;
const SCORE = `decided = model.predict(test[columns])
accuracy_score(test.hired, decided)
print(test.assign(decided=decided).groupby("gender").decided.mean().to_json(double_precision=12))
`;

const project = (script: string, others = {}) =>
  scratch({ ...hiringFiles('applicants.csv'), 'train.py': script, ...others });
const run = (cwd: string, args = ['train.py'], env?: NodeJS.ProcessEnv) =>
  evenhand(['run', '--python', python!, ...args], { cwd, env });
const kept = (cwd: string) => readdirSync(join(cwd, '.evenhand', 'observed')).sort();

function expectRates(audit: any, printed: string): void {
  for (const [group, rate] of Object.entries<number>(JSON.parse(printed)))
    expect(groupsOf(audit)[group].selectionRate).toBeCloseTo(rate, 10);
}

test('a run that cannot start says why', async () => {
  const cwd = scratch({ 'train.py': '' });
  const failures = [
    ['missing.py'],
    ['--python', 'no-such-python', 'train.py'],
    ['--python', 'python3', 'make'],
  ];
  const results = await Promise.all(failures.map((args) => evenhand(['run', ...args], { cwd })));
  expect(results.map(({ status, stderr }) => [status, stderr.trim()])).toEqual([
    [2, 'evenhand: missing.py: There is no such file.'],
    [2, 'evenhand: no-such-python cannot be started (ENOENT).'],
    [2, 'evenhand: --python is for a script or a notebook, and "make" is a command.'],
  ]);
});

describe.skipIf(!python)('with Python', { timeout: 180_000 }, () => {
  test('an unseeded run serves every kind of command, until its code or data changes', async () => {
    const cwd = project(`import settings\n${LOAD}${FIT}${SCORE}`, { 'settings.py': '' });
    const { stdout } = await run(cwd);
    expectRates(await evenhandJson(['audit'], cwd), stdout);
    const commands = [
      'proxies',
      'subgroups',
      'individuals',
      'bias',
      'importance',
      'tradeoff',
      'mitigate',
      'scan train.py',
      'explain --rows 3',
      'export --for applicant --declined --out reasons.csv',
    ];
    for (const command of commands)
      expect([command, await evenhand(command.split(' '), { cwd })]).toMatchObject([command, { status: 0 }]);

    const config = {
      version: 2,
      audits: [{ script: 'train.py', protected: ['gender'], tolerance: { ratio: 0.01, difference: 0.99 } }],
    };
    writeFileSync(join(cwd, 'evenhand.json'), JSON.stringify(config));
    expect(await evenhandJson(['check'], cwd)).toMatchObject({
      passed: true,
      audits: [{ title: 'LogisticRegression in train.py' }],
    });
    const stated = await evenhandJson(['audit', '--threshold', '0.9'], cwd);
    expect(stated.context.rule).toMatchObject({ standing: 'stated' });

    for (const file of ['applicants.csv', 'settings.py']) {
      const before = readFileSync(join(cwd, file));
      appendFileSync(join(cwd, file), '\n');
      const { status, stderr } = await evenhand(['check'], { cwd });
      expect([status, stderr]).toEqual([2, expect.stringContaining(`${file} has changed since the run`)]);
      const { basis, context } = await evenhandJson(['audit'], cwd);
      expect([context.stale, basis[2].standing]).toEqual(['certain', 'read']);
      writeFileSync(join(cwd, file), before);
    }
    expect((await evenhand(['check'], { cwd })).status).toBe(0);

    execFileSync('git', ['init', '-q'], { cwd });
    expect(execFileSync('git', ['status', '--porcelain', '-uall'], { cwd, encoding: 'utf8' })).not.toContain(
      '.evenhand',
    );
  });

  test('a later run replaces the earlier one, unless it fails or is killed', async () => {
    const cwd = project(`import sys, time\n${LOAD}${FIT}${SCORE}sys.stdout.flush()\nexec(sys.argv[1])\n`);
    await run(cwd, ['train.py', 'pass']);
    const first = kept(cwd);
    expect((await run(cwd, ['train.py', 'sys.exit(7)'])).status).toBe(7);
    const child = spawn(
      process.execPath,
      [resolve('dist/cli.js'), 'run', '--python', python!, 'train.py', 'time.sleep(60)'],
      { cwd },
    );
    await once(child.stdout, 'data');
    child.kill();
    expect(await once(child, 'exit')).toEqual([143, null]);
    expect(kept(cwd)).toEqual(first);

    const { stdout } = await evenhand(['run', '--', 'sh', '-c', '"$0" -m train pass', python!], { cwd });
    expect(kept(cwd)).toHaveLength(first.length);
    expectRates(await evenhandJson(['audit'], cwd), stdout);
  });

  test('a model that is saved again after the run is audited from its file', async () => {
    const cwd = scratch(hiringFiles('applicants.csv', 'train.py'));
    await run(cwd);
    const observed = await evenhandJson(['audit'], cwd);
    expect([observed.basis[2].standing, observed.otherAudits]).toEqual(['observed', []]);
    utimesSync(join(cwd, 'model.json'), new Date(), new Date(Date.now() + 60_000));
    const proved = await evenhandJson(['audit'], cwd);
    expect(proved.basis[2].standing).toBe('proved');
    expect(groupsOf(observed)).toEqual(groupsOf(proved));
  });

  test('the script sees and prints what it would without the probe', async () => {
    const script = `${LOAD}import cloudpickle, inspect, pickle, pickletools, random, sys, warnings
np.random.seed(1); random.seed(1)
class Own:
    def fit(self, X, y): return self
    def predict(self, X): return np.random.rand(len(X)) > 0.5
${FIT}${SCORE}
own = Own().fit(train, train.hired)
print(own.predict(test).sum(), np.random.rand(), random.random(), sys.argv[1:], sys.flags.dont_write_bytecode)
print(sys.modules["sitecustomize"].MARK, sys.path, inspect.signature(model.fit), input())
print(b"evenhand_probe" in cloudpickle.dumps([own, model, accuracy_score, pd.read_csv, pd.concat]))
print(pickle.loads(pickle.dumps([pd.concat, accuracy_score])) == [pd.concat, accuracy_score])
warnings.simplefilter("always")
pd.read_csv("applicants.csv", sep=",+", nrows=20)
LogisticRegression(max_iter=1).fit(train[columns], train[["hired"]])
df.drop(columns="absent")
`;
    const cwd = project(script, { 'site/sitecustomize.py': 'MARK = "theirs"' });
    const options = {
      cwd,
      input: 'typed\n',
      encoding: 'utf8',
      env: { ...process.env, PYTHONPATH: join(cwd, 'site') },
    } as const;
    const args = ['train.py', '--python', 'a b', '--help'];
    const plain = spawnSync(python!, args, options);
    const watched = spawnSync(
      process.execPath,
      [resolve('dist/cli.js'), 'run', '--python', python!, ...args],
      options,
    );
    expect(plain.stdout).toContain('theirs');
    expect(plain.stderr).toMatch(/train.py:\d+: ParserWarning[^]*KeyError/);
    expect([watched.status, watched.stdout]).toEqual([plain.status, plain.stdout]);
    expect(watched.stderr).toBe(`${plain.stderr}evenhand: The run failed, so nothing was kept of it.\n`);
  });

  test('a fault in the probe does not fail the run, and quotes no values', async () => {
    const unsavable = `class Lock:
    def __reduce__(self): raise RuntimeError("Ada Lovelace")
model.lock = Lock()
`;
    const cwd = project(LOAD + FIT + unsavable + SCORE);
    const { status, stdout, stderr } = await run(cwd);
    expect([status, stderr]).toEqual([0, expect.stringContaining('RuntimeError in dump_model')]);
    expect(stderr).not.toContain('Lovelace');
    expectRates(await evenhandJson(['audit'], cwd), stdout);
  });

  test('rows that cannot be tied, or told from their twins, give no group numbers', async () => {
    const cwd = project(`${LOAD}
def fit_and_score(X, name):
    rows = np.random.default_rng(0).permutation(len(X)).tolist()
    X, y = np.array([X[row] for row in rows]), np.array([df.hired[row] for row in rows])
    del rows
    model = name().fit(X[:4000], y[:4000])
    accuracy_score(y[4000:], model.predict(X[4000:]).round())
fit_and_score(df[["test_score", "golf_club"]].values, LogisticRegression)
fit_and_score(df[["test_score", "commute_km"]].values @ [[1, 2], [3, -1]], LinearRegression)
`);
    await run(cwd);
    const { status, stdout, stderr } = await evenhand(['audit', '--protected', 'gender'], { cwd });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(
      /LogisticRegression in train.py: No groups are compared, since "gender" is not known for [\d,]+ of the rows/,
    );
    expect(stderr).toMatch(
      /LinearRegression in train.py: The rows on line 12 of train.py cannot be tied to people/,
    );
  });

  test('several cut-offs that reach metrics are asked about', async () => {
    const cuts = [0.3, 0.7].map(
      (cut) => `accuracy_score(test.hired, model.predict_proba(test[columns])[:, 1] > ${cut})\n`,
    );
    const cwd = project(LOAD + FIT + cuts.join(''));
    await run(cwd);
    const { status, stderr } = await evenhand(['check'], { cwd });
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('line 9 of train.py and reach accuracy_score on line 10'),
    ]);
  });

  test('reading still tells what a run does not show: the held-out rows, or a cut-off in a function', async () => {
    const seeded = LOAD + FIT.replace('(df)', '(df, random_state=0)');
    const unscored = project(`import joblib\n${seeded}joblib.dump(model, "model.joblib")\n`);
    const applied = project(`${seeded}${SCORE}def invite():
    test["invited"] = model.predict_proba(test[columns])[:, 1] >= 0.3
    test.pop("invited").to_csv("invited.csv")
invite()
`);
    await Promise.all([run(unscored), run(applied)]);
    expect((await evenhandJson(['audit'], unscored)).context.sample).toBe('held-out');
    expect((await evenhandJson(['audit'], applied)).context.threshold).toBe(0.3);
  });

  test('a notebook runs from the top, with a quantity and several classes', async () => {
    const cells = [
      `%config InteractiveShell.ast_node_interactivity = "none"\n${LOAD}train, test = df[:4000], df[4000:]`,
      'amounts = LinearRegression().fit(train[["age"]], np.log1p(train.years_experience)).predict(test[["age"]])',
      'degrees = LogisticRegression().fit(train[["interview_score"]], train.degree).predict(test[["interview_score"]])',
      'import json\nprint(json.dumps([amounts.tolist(), degrees.tolist()]))',
    ];
    const notebook = { cells: cells.map((source) => ({ cell_type: 'code', source })) };
    const cwd = scratch({
      'work/applicants.csv': hiringFiles('applicants.csv')['applicants.csv'],
      'work/train.ipynb': JSON.stringify(notebook),
    });
    const [amounts, degrees] = JSON.parse((await run(cwd, ['work/train.ipynb'])).stdout);
    const ofWomen = <T>(values: T[]) =>
      hiringRows()
        .slice(4000)
        .flatMap(({ gender }, at) => (gender === 'Female' ? values[at] : []));
    const { otherAudits, ...classes } = await evenhandJson(['audit', '--protected', 'gender'], cwd);
    expect(classes.basis[2].text).toContain('as on cell 3, line 1 of train.ipynb');
    expect(classes.context).toMatchObject({ kind: 'classes', label: 'degree' });
    expect(classes.attributes[0].groups[0].n).toBe(ofWomen(degrees).length);
    expect(otherAudits[0].context).toMatchObject({ kind: 'quantity', label: 'years_experience (prepared)' });
    const mean = ofWomen<number>(amounts).reduce((sum, each, _, all) => sum + each / all.length, 0);
    expect(otherAudits[0].attributes[0].groups[0].meanPrediction.value).toBeCloseTo(mean, 10);

    const named = await evenhandJson(['audit', '--audit', 'LinearRegression in train.ipynb'], cwd);
    expect([named.context.kind, named.otherAudits]).toEqual(['quantity', []]);

    writeFileSync(
      join(cwd, 'work/train.ipynb'),
      JSON.stringify({ ...notebook, metadata: { saved: 'again' } }),
    );
    expect((await evenhandJson(['audit'], cwd)).context.stale).toBeUndefined();
  });

  test('a run beyond the limits is audited on a sample', async () => {
    const limits =
      'import sys\nvars(sys.modules["evenhand_probe.listeners"]).update(INPUT_CELLS=4000, PASSING_CELLS=4000)\n';
    const cwd = project(`${limits}${LOAD}${FIT.replace('(df)', '(df, test_size=5000)')}${SCORE}`);
    const printed = JSON.parse((await run(cwd)).stdout);
    const audit = await evenhandJson(['audit'], cwd);
    expect(audit.context.notes).toContainEqual(
      expect.stringMatching(/a random [12],\d{3} of its 5,000 scored rows/),
    );
    for (const group of ['Female', 'Male'])
      expect(groupsOf(audit)[group].selectionRate).toBeCloseTo(printed[group], 1);
  });
});
