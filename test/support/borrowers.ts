import { seededRandom } from '../../src/core/stats/random';

const random = seededRandom(3);

export const BORROWERS = Array.from({ length: 900 }, (_, at) => {
  const [income, debt, late] = [15_000 + 90_000 * random(), 500 + 25_000 * random(), 4 * random()].map(
    Math.floor,
  );
  const risk = debt / income + 0.12 * late + 0.5 * random();
  return {
    sex: 'FM'[at % 2],
    income,
    debt,
    late,
    housing: ['rent', 'own', 'parents'][at % 3],
    default: +(risk > 0.8),
    grade: 'ABC'[+(risk > 0.55) + +(risk > 0.85)],
  };
});

/** The model reads a ratio, and one of its parts besides. */
export const BORROWER_SCRIPT = `import joblib, numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

def features(people):
    made = people.assign(dti=people["debt"] / people["income"], log_income=np.log(people["income"]))
    return pd.get_dummies(made[["dti", "log_income", "late", "housing"]])

df = pd.read_csv("loans.csv")
X, y = features(df), df["default"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = LogisticRegression(max_iter=500).fit(X_train, y_train)
joblib.dump(model, "model.joblib")
`;
