import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evenhand, evenhandJson, scratch } from '../support/cli';
import { hiringFiles, hiringRows } from '../support/hiring';
import { python } from '../support/python';
import { groupsOf } from '../support/watched';

const has = (module: string) =>
  !!python &&
  spawnSync(python, ['-c', `import importlib.util as u; assert u.find_spec("${module}")`]).status === 0;
const ON_APPLICANTS = ['--data', 'applicants.csv', '--label', 'hired', '--protected', 'gender'];

function womenSelected(isSelected: (row: Record<string, string>, at: number) => boolean): number {
  const women = hiringRows().flatMap((row, at) => (row.gender === 'Female' ? +isSelected(row, at) : []));
  return women.filter(Boolean).length / women.length;
}

const RULES = `from limits import PASS_MARK
def chance(people): return (people.test_score / PASS_MARK / 2).clip(0, 1)
def verdict(people): return people.degree.map(lambda degree: "1" if degree == "Master" else "0")
def points(people): return 10 * people.test_score
def cheat(people): return people.hired
def total(people): return 1
`;
const rulesProject = () =>
  scratch({ ...hiringFiles('applicants.csv'), 'rules.py': RULES, 'limits.py': 'PASS_MARK = 70' });

test('a function runs only with --python, and a state_dict is told its ways out', async () => {
  const cwd = scratch({
    ...hiringFiles('applicants.csv'),
    'rules.py': RULES,
    'weights.pt': readFileSync('test/cli/fixtures/state_dict.pt'),
  });
  const problemWith = async (model: string) =>
    (await evenhand(['audit', ...ON_APPLICANTS, '--model', model], { cwd })).stderr;
  expect(await problemWith('rules.py:chance')).toContain('pass --python PATH');
  expect(await problemWith('rules.py')).toContain('as in module.py:function');
  expect(await problemWith('absent.py:chance')).toContain('There is no such file.');
  expect(await problemWith('weights.pt')).toMatch(
    /state_dict.*evenhand run.*torch.export.save.*--model module.py:function/,
  );
});

describe.skipIf(!python)('a Python function', () => {
  const args = (name: string) => [...ON_APPLICANTS, '--python', python!, '--model', `rules.py:${name}`];

  test('gives probabilities, classes or amounts', async () => {
    const cwd = rulesProject();
    const chance = await evenhandJson(['audit', ...args('chance')], cwd);
    expect(groupsOf(chance).Female.selectionRate).toBe(womenSelected((row) => +row.test_score >= 70));
    expect(chance.context.rule.standing).toBe('guessed');
    const verdict = await evenhandJson(['audit', ...args('verdict')], cwd);
    expect(groupsOf(verdict).Female.selectionRate).toBe(womenSelected((row) => row.degree === 'Master'));
    const points = await evenhandJson(['audit', ...args('points'), '--threshold', '800'], cwd);
    expect(groupsOf(points).Female.selectionRate).toBe(womenSelected((row) => +row.test_score >= 80));
  });

  test.each([
    ['cheat', "no attribute 'hired'"],
    ['total', 'total must give one result for each of the 1000 rows'],
    ['absent', "no attribute 'absent'"],
  ])('is refused with the cause: %s', async (name, cause) => {
    const { status, stderr } = await evenhand(['audit', ...args(name)], { cwd: rulesProject() });
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });
});

const SAVE_NETWORKS = `import json, pandas as pd, torch
X = torch.tensor(pd.read_csv("applicants.csv")[["test_score", "golf_club"]].values, dtype=torch.float32)
net = torch.nn.Sequential(torch.nn.Linear(2, 1), torch.nn.Dropout(), torch.nn.Sigmoid()).eval()
net.load_state_dict({"0.weight": torch.tensor([[0.1, 1.0]]), "0.bias": torch.tensor([-7.05])})
if hasattr(torch.jit, "script"): torch.jit.script(net).save("scripted.pt")
torch.save(net, "pickled.pth")
torch.export.save(torch.export.export(net, (X[:7],)), "fixed.pt2")
torch.export.save(torch.export.export(net, (X[:7],), dynamic_shapes=({0: torch.export.Dim("rows")},)), "dynamic.pt2")
print(json.dumps((net(X) >= 0.5).flatten().tolist()))`;

test.skipIf(!has('torch'))(
  'TorchScript, .pt2 and a pickled network decide as in PyTorch',
  { timeout: 300_000 },
  async () => {
    const cwd = scratch(hiringFiles('applicants.csv'));
    const decided = JSON.parse(
      execFileSync(python!, ['-W', 'ignore', '-c', SAVE_NETWORKS], { cwd, encoding: 'utf8' }),
    );
    for (const model of readdirSync(cwd).filter((name) => name !== 'applicants.csv')) {
      const audit = await evenhandJson(
        [
          'audit',
          ...ON_APPLICANTS,
          '--python',
          python!,
          '--model',
          model,
          '--features',
          'test_score,golf_club',
        ],
        cwd,
      );
      expect(groupsOf(audit).Female.selectionRate).toBe(womenSelected((_, at) => decided[at]));
    }
  },
);

const SAVE_PYFUNC = `import mlflow, pandas as pd
class Rule(mlflow.pyfunc.PythonModel):
    def predict(self, context, model_input, params=None):
        return ((model_input.test_score >= 70) & (model_input.degree != "School")).astype(int)
signature = mlflow.models.infer_signature(pd.DataFrame({"degree": ["Master"], "test_score": [1.5]}))
mlflow.pyfunc.save_model("model", python_model=Rule(), signature=signature, pip_requirements=[])`;

test.skipIf(!has('mlflow'))('an MLflow pyfunc is fed as its signature asks', async () => {
  const cwd = scratch(hiringFiles('applicants.csv'));
  execFileSync(python!, ['-c', SAVE_PYFUNC], {
    cwd,
    stdio: 'ignore',
    env: { ...process.env, MLFLOW_DISABLE_TELEMETRY: 'true' },
  });
  const audit = await evenhandJson(['audit', ...ON_APPLICANTS, '--python', python!, '--model', 'model'], cwd);
  expect(groupsOf(audit).Female.selectionRate).toBe(
    womenSelected((row) => +row.test_score >= 70 && row.degree !== 'School'),
  );
});
