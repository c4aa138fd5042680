"""Times Fairlearn's MetricFrame on the rates that an audit reports, by sex and race."""

import fairlearn.metrics as fair
import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, precision_score
from timing import best_time, reply, request

METRICS = {
    "selectionRate": fair.selection_rate,
    "tpr": fair.true_positive_rate,
    "fpr": fair.false_positive_rate,
    "fnr": fair.false_negative_rate,
    "ppv": lambda truth, decided: precision_score(truth, decided, zero_division=0),
    "accuracy": accuracy_score,
}


def write_synthetic(path, rows):
    random = np.random.default_rng(0)
    sex, race = random.choice(["F", "M"], rows), random.choice(list("abcde"), rows)
    score = 1 / (1 + np.exp(-random.normal(0.5 * (sex == "M") - 0.5, 1.5)))
    label = (random.random(rows) < score).astype(int)
    pd.DataFrame({"sex": sex, "race": race, "label": label, "score": score}).to_csv(path, index=False)


def write_scored(path, adult):
    frame = pd.read_csv(adult)
    label = (frame.pop("income") == ">50K").astype(int)
    features = frame.drop(columns=["sex", "race"])
    features = features.astype({name: "category" for name in features.select_dtypes(exclude="number")})
    score = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1).fit(features, label).predict_proba(features)[:, 1]
    frame[["sex", "race"]].assign(label=label, score=score).to_csv(path, index=False)


def compare(path, runs, bootstraps=None):
    frame = pd.read_csv(path)
    intervals = (
        {"n_boot": bootstraps, "ci_quantiles": [0.025, 0.975], "random_state": 0} if bootstraps else {}
    )

    def audit():
        rates = fair.MetricFrame(
            metrics=METRICS,
            y_true=frame.label,
            y_pred=(frame.score >= 0.5).astype(int),
            sensitive_features=frame[["sex", "race"]],
            **intervals,
        )
        return rates.difference()

    ms, differences = best_time(audit, runs)
    return {"ms": ms, "selection": differences["selectionRate"]}


asked = request()
task = {"synthetic": write_synthetic, "score": write_scored, "compare": compare}[asked.pop("task")]
reply(**(task(**asked) or {}))
