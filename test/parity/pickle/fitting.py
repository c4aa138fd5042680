"""A case is a name, a fitted model and the rows to predict."""

import numpy as np
import sklearn
from people import CLEAN, CLEAN_ROWS, NUMBERS, TARGETS
from sklearn.base import clone

VERSION = tuple(int(part) for part in sklearn.__version__.split(".")[:2])
SMALL = {"n_estimators": 4, "max_depth": 3}


def case(name, model, target="binary", train=CLEAN[NUMBERS], rows=CLEAN_ROWS, **fit):
    np.random.seed(0)
    return name, clone(model).fit(train, TARGETS[target], **fit), rows[train.columns]


def each_task(name, classifier, regressor, binary="binary", **data):
    yield case(f"{name}-binary", classifier, binary, **data)
    yield case(f"{name}-multiclass", classifier, "multiclass", **data)
    yield case(f"{name}-regression", regressor, "regression", **data)
