"""Times Fairlearn's threshold search on made-up people, whom it also writes."""

import numpy as np
import pandas as pd
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.base import BaseEstimator
from timing import best_time, reply, request


def write_people(path, rows, groups):
    random = np.random.default_rng(0)
    group = random.integers(groups, size=rows)
    x = random.normal(size=(rows, 12)) + np.outer(group / (groups - 1), np.linspace(1, 0, 12))
    margin = x[:, 0] + x[:, 3] - x[:, 11] + x[:, 5] * x[:, 6] - 1.5
    label = margin + random.logistic(size=rows) > 0
    job = [f"job {code}" for code in random.integers(15, size=rows) + group]
    frame = pd.DataFrame(x.round(3)).add_prefix("x")
    frame.assign(job=job, score=margin.round(6), group=group, label=label.astype(int)).to_csv(
        path, index=False
    )


class SavedScores(BaseEstimator):
    """Scoring is left out of both sides' times."""

    def fit(self, x, y):
        self.fitted_ = True
        return self

    def predict(self, x):
        return x[:, 0]


def thresholds(frame, criterion):
    scores = frame[["score"]].to_numpy()
    optimizer = ThresholdOptimizer(
        estimator=SavedScores().fit(scores, frame.label),
        constraints=criterion,
        prefit=True,
        predict_method="predict",
    )
    ms, _ = best_time(lambda: optimizer.fit(scores, frame.label, sensitive_features=frame.group), runs=2)
    right = optimizer._pmf_predict(scores, sensitive_features=frame.group)[np.arange(len(frame)), frame.label]
    return {"ms": ms, "accuracy": right.mean()}


asked = request()
if "write" in asked:
    write_people(**asked["write"])
    reply()
else:
    people = pd.read_csv(asked["path"])
    reply(results=[thresholds(people, **case) for case in asked["cases"]])
