import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/core/stats/random';
import { createEngine } from '../../../src/engine/engine';
import { csvOf, scratch } from '../../support/cli';
import { python, runScripts } from '../../support/python';
import { judge } from './judge';

const random = seededRandom(3);
/** Whole numbers with gaps, so that many held-out values lie midway between two training values. */
const people = Array.from({ length: 400 }, (_, id) => {
  const [debt, income, hours] = [220, 180, 240].map((most) => Math.floor(most * random()));
  const home = ['own', 'rent', 'loan'][id % 3];
  return { id, debt, income, hours, home, repaid: Number(income - debt + hours / 2 > 300 * random() - 100) };
});

const script = (inputs: string, steps: string, model: string) => `import joblib
import lightgbm as lgb
import pandas as pd
import xgboost as xgb
from sklearn import ensemble, linear_model, model_selection, preprocessing
df = pd.read_csv('people.csv')
X = pd.get_dummies(df[['debt', 'income', 'hours', 'home']])${inputs}
X_train, X_test, y_train, y_test = model_selection.train_test_split(X, df['repaid'], test_size=0.4, random_state=0)
${steps}
model = ${model}
model.fit(X_train, y_train)
joblib.dump(model, 'model.joblib')
`;

const SCALING = `scaler = preprocessing.StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.transform(X_test)`;
const LIGHTGBM = 'lgb.LGBMClassifier(n_estimators=60, min_child_samples=3, min_data_in_bin=1, verbose=-1)';
const HISTOGRAMS = 'ensemble.HistGradientBoostingClassifier(max_iter=60, min_samples_leaf=3)';
const STUMPS = 'ensemble.RandomForestClassifier(60, max_depth=1, random_state=1)';
const SUBSAMPLED = 'ensemble.GradientBoostingClassifier(n_estimators=40, subsample=0.7, random_state=1)';
const HELD_OUT = `sorted([int(row), float(score), int(row)] for row, score in zip(y_test.index,
  model.predict_proba(X_test)[:, 1] if hasattr(model, 'predict_proba') else model.predict(X_test)))`;

const withOtherSeed = (text: string) => text.replace('random_state=0', 'random_state=42');

/** A forest that passes for one of scikit-learn 1.5, and a column that was turned round after training. */
function recodedWithGaps(gapsIn20: number) {
  const plain = script('', "import sklearn.base\nsklearn.base.__version__ = '1.5.2'", STUMPS).replace(
    'X = pd',
    `df['debt'] = df['debt'].where(df['id'] % 20 >= ${gapsIn20})\nX = pd`,
  );
  return {
    text: plain.replace('X = pd', "df['debt'] = 220 - df['debt']\nX = pd"),
    ran: () => plain,
    isSpoilt: true,
  };
}

interface Case {
  text: string;
  /** Turns the script that is audited into the one that trained the model. */
  ran?: (text: string) => string;
  isSpoilt?: boolean;
  outcome: RegExp;
  why: RegExp;
}

const CASES: Record<string, Case> = {
  ...Object.fromEntries(
    Object.entries({ LightGBM: LIGHTGBM, HistGradientBoosting: HISTOGRAMS }).flatMap(([name, model]) =>
      Object.entries({ 'a frame': '', 'an array': '.values' }).map(([held, inputs]) => [
        `${name} behind a scaler that was fitted on ${held} is replayed to the last bit`,
        { text: script(inputs, SCALING, model), outcome: /^proved/, why: /held-out/ },
      ]),
    ),
  ),
  'rows on a threshold are counted where the last bits cannot be replayed': {
    text: script('', SCALING, LIGHTGBM),
    ran: (text) =>
      text.replace(
        'X_train = scaler.fit_transform(X_train)',
        'scaler.fit(X_train)\nscaler.scale_ *= 1 + 2 ** -50\nX_train = scaler.transform(X_train)',
      ),
    outcome: /^off, warned/,
    why: /Rounding may give \d+ of these rows another score/,
  },
  'weights that cancel are named, with a bound on what rounding does': {
    text: script('', '', 'linear_model.LinearRegression()'),
    ran: (text) =>
      text.replace('joblib.dump', 'model.coef_[3:] += 1e13\nmodel.intercept_ -= 1e13\njoblib.dump'),
    outcome: /^off, warned/,
    why: /Rounding may move each score by up to 0\.00\d+, .* weights on "home" give/,
  },
  'the seed is found for a rough fit that does not contradict the edited one': {
    text: script(".astype('float32')", '', 'linear_model.Ridge()'),
    ran: withOtherSeed,
    isSpoilt: true,
    outcome: /^proved/,
    why: /when the seed was 42, not 0/,
  },
  'a recoded column with a few gaps is caught, though old trees misplace those': {
    ...recodedWithGaps(1),
    outcome: /^rejected/,
    why: /do not reach the leaves/,
  },
  'a recoded column that is mostly gaps is named as unchecked': {
    ...recodedWithGaps(15),
    outcome: /^off, warned/,
    why: /cannot check the values of "[^"]*debt/,
  },
  'a column that sets apart only a few rows of subsampled trees is named as unchecked': {
    text: script('', '', SUBSAMPLED).replace('X = pd', "df['hours'] = (df['id'] % 40 == 0) * 1\nX = pd"),
    outcome: /^right, warned/,
    why: /cannot check the values of "id"/,
  },
  'the seed is found from the scatter of a subsample, in Hessians': {
    text: script(
      '',
      '',
      'xgb.XGBClassifier(max_depth=3, min_child_weight=3, learning_rate=0.05, subsample=0.8)',
    ),
    ran: withOtherSeed,
    isSpoilt: true,
    outcome: /^(proved|right)/,
    why: /when the seed was 42, not 0/,
  },
  'a fit that stalled on amounts in the millions is not rejected': {
    text: script('', '', 'linear_model.LogisticRegression()').replace('X = pd', "df['debt'] *= 1e7\nX = pd"),
    outcome: /^right/,
    why: /held-out|stopped short/,
  },
  'a fit that stopped early says that it cannot tell the split': {
    text: script('', '', 'linear_model.LogisticRegression(max_iter=3)'),
    ran: withOtherSeed,
    isSpoilt: true,
    outcome: /^off, warned/,
    why: /another split: its fit may have stopped short/,
  },
};

test.skipIf(!python)(
  'what hangs on rounding or on a silent record is replayed exactly, or else said to be in doubt',
  async () => {
    const cases = Object.entries(CASES).map(([name, each]) => ({
      ...each,
      name,
      folder: scratch({ 'people.csv': csvOf(people), 'train.py': each.ran?.(each.text) ?? each.text }),
    }));
    const results = runScripts(cases.map(({ folder }) => [join(folder, 'train.py'), HELD_OUT]));
    const engine = createEngine({ threads: 1 });
    for (const [at, { name, text, isSpoilt, folder, outcome, why }] of cases.entries()) {
      writeFileSync(join(folder, 'train.py'), text);
      const project = {
        folder,
        family: '',
        spoilt: isSpoilt ? 'edited' : null,
        heldOut: results[at],
      };
      expect.soft(await judge(project, engine, python!), name).toEqual({
        outcome: expect.stringMatching(outcome),
        why: expect.stringMatching(why),
      });
    }
    await engine.dispose();
  },
  120_000,
);
