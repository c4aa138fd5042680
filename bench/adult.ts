import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inputFolder, publicData, runPeer } from './harness';

const SCRIPT = `import pandas as pd
from xgboost import XGBClassifier

adult = pd.read_csv("adult.csv")
X = pd.get_dummies(adult.drop(columns=["income", "sex", "race"]))
model = XGBClassifier(n_estimators=100, max_depth=6)
model.fit(X, adult.income == ">50K")
model.save_model("model.json")
`;

/** A project with Adult, a training script and its model; undefined without the data. */
export function adultProject() {
  const source = publicData('adult.csv');
  if (!source) return undefined;
  const folder = inputFolder('adult');
  const [data, model] = ['adult.csv', 'model.json'].map((name) => join(folder, name));
  if (!existsSync(model)) {
    copyFileSync(source, data);
    writeFileSync(join(folder, 'train.py'), SCRIPT);
    runPeer('whole_job.py', { data, model, threads: 1, train: true });
  }
  return { folder, data, model };
}
