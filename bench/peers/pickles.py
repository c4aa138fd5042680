"""Trains the forests once, and times joblib loading them."""

from functools import partial
from pathlib import Path

import joblib
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from timing import best_time, reply, request

FEATURES = 10


def forest(trees, rows):
    """Noisy labels make deep trees from little training."""
    random = np.random.RandomState(0)
    X = random.normal(size=(rows, FEATURES))
    y = X[:, 0] + 3 * random.normal(size=rows) > 0
    return RandomForestClassifier(trees, max_features=1, random_state=0).fit(X, y)


asked = request()
path = Path(asked["path"])
if not path.exists():
    joblib.dump(forest(asked["trees"], asked["rows"]), path, compress=asked["compress"])
milliseconds, model = best_time(partial(joblib.load, path))
rows = np.random.RandomState(1).normal(size=(50, FEATURES))
reply(milliseconds=milliseconds, columns=rows.T.tolist(), scores=model.predict_proba(rows)[:, 1].tolist())
