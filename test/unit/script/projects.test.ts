import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { createEngine } from '../../../src/engine/engine';
import { scratch } from '../../support/cli';

const { call, dispose } = createEngine({ threads: 1 });
afterAll(() => dispose());

const PEOPLE = `age,sex,pay,y\n${Array.from({ length: 20 }, (_, i) => `${20 + i},${'MF'[i % 2]},${i * 7.5},${i % 3 ? 1 : 0}\n`).join('')}`;
const IMPORTS = 'import pandas as pd, numpy as np, joblib\nfrom sklearn.all import *\n';
const FIT = 'SVC().fit(df[["age", "sex"]], df["y"])\n';
const FOUND = 'data/people.csv: y from age sex';

async function scan(files: Record<string, string | Uint8Array>) {
  const written = Object.entries(files).map(([name, text]) => [
    name,
    name.endsWith('.py') && !name.startsWith('bare') ? IMPORTS + String(text) : text,
  ]);
  const root = scratch({ 'data/people.csv': PEOPLE, ...Object.fromEntries(written) });
  const { analysis, plans } = await call('scan', { root, script: join(root, Object.keys(files)[0]) });
  const { label, features, unknown } = analysis.fits.at(-1)!;
  const data = plans.at(-1) ? relative(root, plans.at(-1)!.audit.data) : 'no data';
  return {
    fits: analysis.fits,
    plans,
    line: `${data}: ${label} from ${features?.join(' ')}${unknown ? ` (${unknown})` : ''}`,
  };
}

/** The first file of each is the one that is scanned. */
it.each<[string, Record<string, string>]>(
  Object.entries({
    'a fit that another file calls': {
      'src/shop/model.py': `def train(df):\n  ${FIT}`,
      'src/shop/stages.py': 'from .model import train\ndef run(path):\n  train(pd.read_csv(path))\n',
      'main.py': 'from shop.stages import run\nLasso().fit([[1]], [1])\nrun("data/people.csv")\n',
    },
    'an entry file that says nothing of training': {
      'bare.py': 'from shop import go\ngo()\n',
      'shop/__init__.py': 'from .steps import go\n',
      'shop/steps.py': `def go():\n  df = pd.read_csv("data/people.csv")\n  ${FIT}`,
    },
    "a helper's own idea of the root": {
      'scripts/deep/train.py': `from shop.paths import DATA\ndf = pd.read_csv(DATA / "people.csv")\n${FIT}`,
      'src/shop/paths.py': 'from pathlib import Path\nDATA = Path(__file__).resolve().parents[2] / "data"\n',
      'scripts/people.csv': 'a,b\n1,2\n',
    },
    'a helper that searches for the root': {
      'src/train.py': `from pathlib import Path
def find_project_root():
  here = Path(__file__).resolve()
  for folder in [here, *here.parents]:
    if (folder / "setup.cfg").exists(): return folder
  raise FileNotFoundError
df = pd.read_csv(find_project_root() / "data" / "people.csv")\n${FIT}`,
      'src/other.csv': PEOPLE,
    },
    'Hydra with a group and an interpolation': {
      'src/train.py': `import hydra\n@hydra.main(version_base=None, config_path="../conf", config_name="config")\ndef main(cfg):\n  df = pd.read_csv(cfg.data.path)\n  hydra.utils.instantiate(cfg.model).fit(df[list(cfg.data.columns)], df[cfg.target])\nmain()\n`,
      'conf/config.yaml':
        'defaults:\n  - data: small\n  - _self_\nfolder: data\ntarget: y\nmodel:\n  _target_: sklearn.svm.SVC\n',
      'conf/data/small.yaml': 'path: ${folder}/people.csv\ncolumns: [age, sex]\n',
    },
    OmegaConf: {
      'train.py':
        'from omegaconf import OmegaConf\nc = OmegaConf.load("p.yaml")\ndf = pd.read_csv(c.file)\nSVC().fit(df[c.use], df.y)\n',
      'p.yaml': 'file: data/people.csv\nall: [age, sex]\nuse: ${all}\n',
    },
    TOML: {
      'train.py':
        'import toml\nc = toml.load("p.toml")["data"]\ndf = pd.read_csv(c["file"])\nSVC().fit(df[c["use"]], df.y)\n',
      'p.toml': '[data]\nfile = "data/people.csv"\nuse = ["age", "sex"]\n',
    },
    'stages whose files were not kept': {
      'train.py': 'SVC().fit(np.load("out/X.npy"), joblib.load("out/labels.pkl"))\n',
      'arrays.py':
        'df = pd.read_csv("data/processed/people.csv", index_col=0)\njoblib.dump(df.pop("y"), "out/labels.pkl")\nnp.save("out/X", df.values)\n',
      'clean.py': 'pd.read_csv("data/people.csv").drop(columns="pay").to_csv("data/processed/people.csv")\n',
    },
    'features and labels in files of their own': {
      'train.py': 'SVC().fit(pd.read_csv("X.csv"), pd.read_csv("labels.csv").squeeze())\n',
      'split.py':
        'df = pd.read_csv("data/people.csv")\ndf[["age", "sex"]].to_csv("X.csv", index=False)\ndf.y.to_csv("labels.csv", index=False)\n',
      'X.csv': 'age,sex\n1,M\n',
      'labels.csv': 'y\n1\n',
    },
    'a preprocessor of its own that an earlier stage saved': {
      'train.py':
        'df = pd.read_csv("data/people.csv")\nSVC().fit(joblib.load("picker.pkl").transform(df), df.y)\n',
      'prepare.py':
        'class Picker:\n  def __init__(self, names): self.names = names\n  def transform(self, X): return X[self.names]\njoblib.dump(Picker(["age", "sex"]), "picker.pkl")\n',
    },
    'a Colab upload': {
      'train.py': `import io\nfrom google.colab import files\nup = files.upload()\ndf = pd.read_csv(io.BytesIO(up["people.csv"]))\n${FIT}`,
    },
    'a Colab drive': {
      'train.py': `df = pd.read_csv("/content/drive/MyDrive/Final project/People.csv")\n${FIT}`,
    },
    'a file with no name': {
      'train.py': `from google.colab import files\ndf = pd.read_csv(next(iter(files.upload())))\n${FIT}`,
      'other.csv': 'age,height\n1,2\n',
    },
    'a renamed file': { 'train.py': `df = pd.read_csv("people (1).csv")\n${FIT}` },
    'a file that the user chose': {
      'train.py': `df = pd.read_csv("gone.csv")\n${FIT}`,
      'copy.csv': PEOPLE,
      'evenhand.json': '{ "version": 2, "audits": [{ "script": "train.py", "data": "data/people.csv" }] }',
    },
    'positions by np.r_': {
      'train.py': 'df = pd.read_csv("data/people.csv")\nSVC().fit(df.iloc[:, np.r_[0:1, 1]], df.y)\n',
    },
    'a sum of columns and a reshape': {
      'train.py':
        'df = pd.read_csv("data/people.csv")\ndf["k"] = sum(df[c] for c in ["age"])\nSVC().fit(df[["k", "sex"]].values.reshape(-1, 2), df.y)\n',
    },
    'a script that makes data up where there is none': {
      'train.py': `import os\nif os.path.exists("data/people.csv"):\n  try: df = pd.read_csv("data/people.csv")\n  except OSError: df = made_up()\nelse: df = made_up()\n${FIT}`,
    },
    'a training file that a stage scaled and split': {
      'fit.py': 'df = pd.read_csv("train.csv")\nSVC().fit(df.drop(columns="y"), df.y)\n',
      'split.py':
        'df = pd.read_csv("data/people.csv").drop(columns="pay")\ndf["age"] /= 10\ntrain_test_split(df, random_state=0)[0].to_csv("train.csv", index=False)\n',
      'train.csv': 'age,sex,y\n2.1,M,1\n',
    },
    'a table from a service': {
      'train.py': `import cloud\ndf = cloud.table("a").to_pandas_dataframe()\n${FIT}`,
    },
    'polars records': {
      'train.py':
        'import polars as pl\ndf = pl.read_csv("data/people.csv")\nX = pl.DataFrame(df.select("age", "sex").to_numpy(), schema=["a", "b"])\nSVC().fit(DictVectorizer().fit_transform(X.to_dicts()), df["y"])\n',
    },
    'numbers that stay objects': {
      'train.py':
        'pd.set_option("future.no_silent_downcasting", True)\ndf = pd.read_csv("data/people.csv")\ndf["age"] = df.age.astype("object").fillna(30)\nSVC().fit(df.select_dtypes("object"), df.y)\n',
    },
    'a text that goes on over a CRLF': {
      'train.py': `df = pd.read_csv("data/people.csv").query('age > 1 and \\\r\n  pay > 0')\r\n${FIT}`,
    },
    'a PyTorch loop with a dataset of its own': {
      'train.py': `import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
class People(Dataset):
  def __init__(self, X, y): self.X, self.y = torch.tensor(X.values).float(), torch.FloatTensor(y.values)
  def __getitem__(self, i): return self.X[i], self.y[i]
class Net(nn.Module):
  def forward(self, x): return self.layer(x)
df = pd.read_csv("data/people.csv")
net, criterion = Net().to("cpu"), nn.BCELoss()
for epoch in range(30):
  for i, (xb, yb) in enumerate(DataLoader(People(df[["age", "sex"]], df.y), batch_size=8)):
    loss = criterion(torch.sigmoid(net(xb.to("cpu"))).squeeze(), yb.unsqueeze(1))
    loss.backward()
`,
    },
    'a PyTorch loop over tensors': {
      'train.py': `import torch, torch.nn.functional as F
df = pd.read_csv("data/people.csv")
net = torch.nn.Sequential(torch.nn.Linear(2, 1))
rows = torch.utils.data.TensorDataset(torch.from_numpy(df[["age", "sex"]].values), torch.tensor(df.y.values))
for xb, yb in torch.utils.data.DataLoader(rows):
  (0.5 * F.mse_loss(net(xb), yb)).backward()
`,
    },
  }),
)('follows %s', async (_, files) => {
  const { line, fits } = await scan(files);
  expect([line, fits.length]).toEqual([FOUND, 1]);
});

it('reads the columns of a query from SQLite', async () => {
  const { line } = await scan({
    'train.py':
      'import sqlite3\ndf = pd.read_sql("SELECT AGE, id, sex FROM people;", sqlite3.connect("a.db"))\nSVC().fit(df.drop(columns="id"), df.id)\n',
    'a.db': readFileSync('test/parity/tables/fixtures/people.db'),
  });
  expect(line).toBe('a.db: id from age sex');
});

it.each([
  ['a prepared file', 'data/processed/people.csv', {}],
  ['one of two that fit alike', 'gone.csv', { 'copy.csv': PEOPLE }],
])('takes no table for %s', async (_, path, more) => {
  const { plans } = await scan({ 'train.py': `df = pd.read_csv("${path}")\n${FIT}`, ...more });
  expect(plans).toEqual([null]);
});

it('says that a table which it matched by columns is a guess', async () => {
  const { plans } = await scan({ 'train.py': `df = pd.read_csv("gone.csv")\n${FIT}` });
  expect(plans[0]!.audit.guessed).toContain('data');
});

it.each([
  [
    'df = pd.read_csv("data/people.csv")\nKMeans().fit(df[["age", "pay"]])',
    /not seen to learn a column of people.csv/,
  ],
  [
    `df = pd.read_csv("data/processed/all.csv")\n${FIT}`,
    /Its data file, data\/processed\/all.csv, was not found/,
  ],
  ['df = pd.read_csv("b.csv")\nSVC().fit(df[["a"]], df.b)', /No column of b.csv looks protected/],
])('says why a folder with %j has no audit', async (code, cause) => {
  const root = scratch({ 'data/people.csv': PEOPLE, 'b.csv': 'a,b\n1,0\n2,1\n', 'train.py': IMPORTS + code });
  await expect(call('planCommand', { root })).rejects.toThrow(cause);
});

it('keeps from a preview the label that only mends another column', async () => {
  const { plans } = await scan({
    'train.py':
      'df = pd.read_csv("data/people.csv")\ndf["pay"] = df.pay.fillna(df.y)\nSVC().fit(df[["age", "pay"]], df.y)',
  });
  const { basis } = await call('audit', { audit: plans[0]!.audit });
  expect(basis.find(({ fact }) => fact === 'preparation')!.text).toBe('2 columns, chosen as in train.py');
});

it('finds a model that was moved and renamed, only for the fit whose rows it proves', async () => {
  const example = (name: string) => readFileSync(join('examples/hiring', name));
  const script = example('train.py').toString();
  const modelOf = async (text: string) => {
    const files = {
      'bare.py': text,
      'applicants.csv': example('applicants.csv'),
      'old/v2.json': example('model.json'),
    };
    return (await scan(files)).plans[0]!.audit.model;
  };
  expect(await modelOf(script)).toMatch(/v2\.json$/);
  expect(await modelOf(script.replace('random_state=0', 'random_state=987654'))).toBeUndefined();
});

it("lets a saved model's names and rows settle columns that are chosen from the data", async () => {
  const example = (name: string) => readFileSync(join('examples/hiring', name));
  const script = example('train.py')
    .toString()
    .replace(/^X_train, /m, 'X = X[X.corrwith(y).index]\n$&');
  const files = {
    'bare.py': script,
    'applicants.csv': example('applicants.csv'),
    'model.json': example('model.json'),
  };
  const { fits, plans } = await scan(files);
  const { basis } = await call('audit', { audit: plans[0]!.audit });
  expect([fits[0].unknown, fits[0].isSettledByModel]).toEqual([undefined, true]);
  expect(basis.find(({ fact }) => fact === 'rows')!.standing).toBe('proved');
});

it.each([
  ['RocCurveDisplay', 'p', 0],
  ['PrecisionRecallDisplay', 'p', 0],
  ['ConfusionMatrixDisplay', 'p > 0.3', 1],
])('takes what %s draws for a decision only if it is one', async (display, given, count) => {
  const { fits } = await scan({
    'train.py': `from sklearn.metrics import ${display}\ndf = pd.read_csv("data/people.csv")\np = SVC().fit(df[["age"]], df.y).predict_proba(df[["age"]])[:, 1]\n${display}.from_predictions(df.y, ${given})`,
  });
  expect(fits[0].rule!.cutoffs.filter(({ use }) => use === 'judged')).toHaveLength(count);
});

it('keeps the rows where outliers are dropped by a test that cannot be replayed', async () => {
  const { plans } = await scan({
    'train.py': `df = pd.read_csv("data/people.csv")\nodd = df[GaussianMixture().score_samples(df[["pay"]]) < 0]\ndf = df.drop(odd.index)\n${FIT}`,
  });
  expect((await call('audit', { audit: plans[0]!.audit })).rows).toBeGreaterThan(0);
});

it('takes no short report for the scores of people', async () => {
  const root = scratch({ 'drift.csv': 'age_shift,score_shift\n0.1,0.25\n0.3,0.5\n0.2,0.75\n' });
  await expect(call('planCommand', { root })).rejects.toThrow(/Nothing to audit/);
});

it.each([
  ['the user names the data', 'random_state=0', '[{ "script": "fit.py", "data": "train.csv" }]'],
  ['the split has no seed', '', '[]'],
])('starts from the training file itself where %s', async (_, seed, audits) => {
  const { fits } = await scan({
    'fit.py': `df = pd.read_csv("train.csv")\n${FIT}`,
    'split.py': `train_test_split(pd.read_csv("data/people.csv"), ${seed})[0].to_csv("train.csv", index=False)\n`,
    'train.csv': PEOPLE,
    'evenhand.json': `{ "version": 2, "audits": ${audits} }`,
  });
  expect(fits[0].source!.path).toBe('train.csv');
});

it('names the line in the file that holds the cause', async () => {
  const { line } = await scan({
    'train.py': `from tools import load\ndf = load()\n${FIT}`,
    'tools.py': 'import secret\ndef load():\n  return secret.scrub(pd.read_csv("data/people.csv"))\n',
  });
  expect(line).toBe(`${FOUND} (can't follow scrub() on line 5 in tools.py)`);
});

it.each([
  'best = models[max(scores, key=scores.get)]',
  'best = models[pd.DataFrame(scores.items()).sort_values(1).iloc[-1][0]]',
  'best = max(models.items(), key=lambda pair: scores[pair[0]])[1]',
  'best = choose(scores)',
])('takes any of the models for the one saved after %s', async (choice) => {
  const { fits } = await scan({
    'train.py': `df = pd.read_csv("data/people.csv")
models, scores = {"a": SVC(), "b": GaussianNB()}, {}
for name, model in models.items():
  scores[name] = model.fit(df[["age"]], df.y).score(df[["age"]], df.y)
${choice}
joblib.dump(best, "best_model.pkl")\n`,
  });
  expect(fits.map(({ savedTo }) => savedTo)).toEqual([['best_model.pkl'], ['best_model.pkl']]);
});
