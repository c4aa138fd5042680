"""Intercepts the libraries' training calls and train_test_split."""

import functools
import inspect
import sys

import catboost
import lightgbm
import numpy as np
import pandas as pd
import statsmodels.api as sm
import xgboost
from sklearn import base, model_selection, utils
from sklearn.pipeline import Pipeline
from sklearn.utils.discovery import all_estimators

WRAPPERS = ("Pipeline", "SearchCV", "Voting", "Stacking", "Calibrated", "OneVsRest")


def rows_of(data):
    if hasattr(data, "toarray"):
        data = data.toarray()
    if hasattr(data, "rows"):
        return [list(row) for row in data.rows()]
    data = np.asarray(data, dtype=object)
    return data.reshape(len(data), -1).tolist()


class Recorder:
    """Keeps the last fit made from each line of the script: its model is the one that remains."""

    def __init__(self):
        self.models = 0
        self.current = None
        estimators = [kind for _, kind in all_estimators(["classifier", "regressor"])]
        estimators += [Pipeline, model_selection.GridSearchCV, model_selection.RandomizedSearchCV]
        estimators += [xgboost.XGBClassifier, xgboost.XGBRegressor, catboost.CatBoostClassifier]
        estimators += [lightgbm.LGBMClassifier, lightgbm.LGBMRegressor]
        for kind, fit in [(kind, kind.fit) for kind in estimators]:
            kind.fit = self.watch(fit, self.from_estimator)
        for name in ("cross_val_score", "cross_validate"):
            function = getattr(model_selection, name)
            setattr(model_selection, name, self.watch(function, lambda a: (a["X"], a["y"], False)))
        for kind in (sm.Logit, sm.OLS, sm.GLM):
            kind.fit = self.watch(kind.fit, self.from_statsmodels)
        for kind in (xgboost.DMatrix, lightgbm.Dataset, catboost.Pool):
            self.remember_contents(kind)
        xgboost.train = self.watch(xgboost.train, lambda a: (*a["dtrain"].contents, True))
        lightgbm.train = self.watch(lightgbm.train, lambda a: (*a["train_set"].contents, True))
        # Folds that followed the label would make it look like a feature.
        model_selection.StratifiedKFold._make_test_folds = lambda folds, _, y: (
            np.arange(len(y)) % folds.n_splits
        )
        self.real_split = model_selection.train_test_split
        model_selection.train_test_split = self.split

    def start(self, path):
        self.path, self.fits, self.split_count = path, {}, 0

    def forget_splits(self):
        self.splits, self.test_part = [], None

    @staticmethod
    def from_estimator(arguments):
        model, features = arguments["self"], arguments["X"]
        if not (base.is_classifier(model) or base.is_regressor(model) or "CatBoost" in type(model).__name__):
            return None
        is_final = not any(name in type(model).__name__ for name in WRAPPERS)
        return (*getattr(features, "contents", (features, arguments.get("y"))), is_final)

    @staticmethod
    def from_statsmodels(arguments):
        # A summary fits a model with only an intercept, for comparison.
        model = arguments["self"]
        return (model.exog, model.endog, True) if model.exog.shape[1] > 1 else None

    @staticmethod
    def remember_contents(kind):
        original = kind.__init__

        @functools.wraps(original)
        def init(self, data, label=None, **options):
            original(self, data, label=label, **options)
            self.contents = (data, label)

        kind.__init__ = init

    def script_line(self):
        frame = sys._getframe()
        while frame.f_code.co_filename != self.path:
            frame = frame.f_back
        return frame.f_lineno

    def watch(self, function, read):
        signature = inspect.signature(function)

        @functools.wraps(function)
        def watched(*args, **options):
            given = None if self.models else read(signature.bind(*args, **options).arguments)
            if given is None:
                return function(*args, **options)
            features, label, is_final = given
            outermost = self.current is None
            if outermost:
                names = [str(name) for name in getattr(features, "columns", [])] or None
                self.current = {
                    "handed": rows_of(features),
                    "label": rows_of(label),
                    "names": names,
                    "reached": [],
                }
                self.fits[self.script_line()] = self.current
            if is_final:
                self.current["reached"].append(rows_of(features))
            self.models += is_final
            try:
                return function(*args, **options)
            finally:
                self.models -= is_final
                if outermost:
                    self.current = None

        return watched

    def split(self, *arrays, **options):
        """Later runs reuse the first run's split, which shuffling a stratifying column would change."""
        if self.split_count == len(self.splits):
            self.splits.append(self.real_split(np.arange(np.shape(arrays[0])[0]), **options))
        arrays = [np.asarray(a) if isinstance(a, pd.api.extensions.ExtensionArray) else a for a in arrays]
        parts = [
            utils._safe_indexing(array, rows) for array in arrays for rows in self.splits[self.split_count]
        ]
        if self.test_part is None:
            self.test_part = rows_of(parts[1])
        self.split_count += 1
        return parts

    def held_out(self, people):
        """The raw rows of the first split's test part, where it holds the salary, which is unique."""
        row_of = pd.Series(people.index, index=people.salary).to_dict()
        for column in zip(*(self.test_part or [])):
            if all(value in row_of for value in column):
                return sorted(row_of[value] for value in column)
        return None
