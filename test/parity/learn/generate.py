"""Records what scikit-learn and LightGBM predict after fitting one small table."""

import json
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

ROWS, TRAIN = 800, 600

random = np.random.default_rng(0)
x = pd.DataFrame(
    {
        "a": random.integers(1, 12, ROWS) * 1000.0,
        "b": random.integers(1, 30, ROWS) / 4,
        "c": np.where(random.random(ROWS) < 0.15, np.nan, random.integers(1, 9, ROWS)),
        "city": random.choice(list("pqrstu"), ROWS),
    }
)
effect = x.city.map(dict(zip("pqrstu", random.normal(size=6), strict=True)))
signal = x.a / 4000 - (x.b - 3).abs() + x.c.fillna(9) / 3 + effect - 1.5
targets = {
    "regression": (signal + random.normal(size=ROWS)).round(4).to_numpy(),
    "binary": (signal + random.logistic(size=ROWS) > 0).astype(int).to_numpy(),
}
weights = random.uniform(0.2, 3, ROWS).round(3)
numbers = x[["a", "b", "c"]]


def linear_design(weight):
    present = x.c[:TRAIN].notna()
    filled = numbers.fillna(np.average(x.c[:TRAIN][present], weights=weight[present]))
    scaler = StandardScaler().fit(filled[:TRAIN], sample_weight=weight)
    return np.hstack([scaler.transform(filled), pd.get_dummies(x.city)])


cases = []
for task, y in targets.items():
    binary = task == "binary"
    tree = DecisionTreeClassifier if binary else DecisionTreeRegressor
    booster = lightgbm.LGBMClassifier if binary else lightgbm.LGBMRegressor
    for weighted in (False, True):
        weight = weights[:TRAIN] if weighted else np.ones(TRAIN)
        linear = (
            LogisticRegression(alpha=5, solver="newton-cholesky", tol=1e-12) if binary else Ridge(alpha=5)
        )
        fits = [
            ("linear", {"l2": 5}, linear, linear_design(weight)),
            ("tree", {"maxDepth": 3}, tree(max_depth=3, random_state=0), numbers),
            ("tree", {"maxLeaves": 10}, tree(max_leaf_nodes=10, random_state=0), numbers),
        ]
        if not weighted:
            fits.append(("tree", {"minLeafSize": 25}, tree(min_samples_leaf=25, random_state=0), numbers))
            small = booster(n_estimators=20, num_leaves=6, min_child_samples=1, verbose=-1)
            fits.append(("booster", {"trees": 20, "maxLeaves": 6, "minLeafSize": 1}, small, numbers))
        for learner, settings, model, design in fits:
            model.fit(design[:TRAIN], y[:TRAIN], sample_weight=weight)
            scores = model.predict_proba(design)[:, 1] if binary else model.predict(design)
            scores = scores.round(9).tolist()
            cases.append(
                {
                    "learner": learner,
                    "task": task,
                    "weighted": weighted,
                    "settings": settings,
                    "scores": scores,
                }
            )

fixture = {
    "columns": x.astype(object).where(x.notna(), None).to_dict("list"),
    "targets": {task: y.tolist() for task, y in targets.items()},
    "weights": weights.tolist(),
    "trainRows": TRAIN,
    "cases": cases,
}
(Path(__file__).parent / "fixtures" / "expected.json").write_text(json.dumps(fixture, separators=(",", ":")))
