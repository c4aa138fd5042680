"""Trains three small XGBoost models, and records what lime and XGBoost's own path contributions say of them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from lime.lime_tabular import LimeTabularExplainer

FIXTURES = Path(__file__).parent / "fixtures"
ROWS, EXPLAINED, RUNS = 1000, 3, 20

random = np.random.default_rng(0)
x = pd.DataFrame(
    {
        "income": random.lognormal(10.5, 0.5, ROWS).round(),
        "debt": random.beta(2, 4, ROWS).round(3),
        "years": random.integers(0, 30, ROWS),
        "owner": random.binomial(1, 0.85, ROWS),
        "region": random.integers(0, 4, ROWS),
    }
)
signal = 2 * (np.log(x.income) - 10.5) - 5 * (x.debt - 0.33) + x.owner * x.years / 15 + (x.region == 2) - 1
signal += random.normal(0, 0.5, ROWS)
labels = pd.DataFrame(
    {
        "approved": (signal > 0).astype(int),
        "limit": (5000 + 900 * signal).round(),
        "tier": np.digitize(signal, [-1, 1]),
    }
)
x.assign(sex=random.choice(["F", "M"], ROWS)).join(labels).to_csv(FIXTURES / "loans.csv", index=False)


def lime_runs(predict, mode, output, row, width):
    """The mean and deviation over seeds of the weights, then the intercept, then R²."""
    runs = []
    for seed in range(RUNS):
        explainer = LimeTabularExplainer(
            x.to_numpy(), mode=mode, categorical_features=[3, 4], kernel_width=width, random_state=seed
        )
        found = explainer.explain_instance(x.to_numpy()[row], predict, labels=[output], num_features=5)
        weights = dict(found.local_exp[output])
        runs.append([*(weights[column] for column in range(5)), found.intercept[output], found.score])
    return {
        "row": row,
        "width": width,
        "mean": np.mean(runs, 0).tolist(),
        "deviation": np.std(runs, 0).tolist(),
    }


cases = {}
for label, kind, output in [
    ("approved", xgboost.XGBClassifier, 1),
    ("limit", xgboost.XGBRegressor, 1),
    ("tier", xgboost.XGBClassifier, 2),
]:
    model = kind(n_estimators=12, max_depth=3, n_jobs=1).fit(x, labels[label])
    model.save_model(FIXTURES / f"{label}.json")
    mode = "regression" if label == "limit" else "classification"
    predict = model.predict if label == "limit" else model.predict_proba
    paths = model.get_booster().predict(
        xgboost.DMatrix(x[:EXPLAINED]), pred_contribs=True, approx_contribs=True
    )
    cases[label] = {
        "lime": [lime_runs(predict, mode, output, row, width) for row, width in enumerate([None, None, 0.8])],
        "paths": (paths[:, output] if label == "tier" else paths).tolist(),
    }
(FIXTURES / "expected.json").write_text(json.dumps(cases))
