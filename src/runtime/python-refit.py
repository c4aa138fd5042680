"""Fits a copy of the user's estimator on numbers that python-refit.ts sends. python-bridge.py loads it."""

from __future__ import annotations

import importlib
import inspect
import warnings
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import all_estimators

BOOSTERS = {"XGB": "xgboost", "LGBM": "lightgbm", "LightGBM": "lightgbm", "CatBoost": "catboost"}
CLASS_NAMES = {"xgboost": "XGBClassifier", "lightgbm": "LGBMClassifier", "catboost": "CatBoostClassifier"}
# These need rows or columns that we do not send, or write files.
UNSET = ("early_stopping_rounds", "cat_features", "callbacks")


def new_estimator(name: str | None) -> Any:
    package = next((BOOSTERS[prefix] for prefix in BOOSTERS if (name or "").startswith(prefix)), None)
    if package:
        return getattr(importlib.import_module(package), CLASS_NAMES[package])()
    known = dict(all_estimators("classifier"))
    if name not in known:
        raise ValueError(
            "The model is no pickled classifier that can be copied, and no script names its class."
        )
    return known[name]()


def typed(label: str) -> Any:
    """A class's name as the script has it, which its class weights are keyed by."""
    return int(label) if label.lstrip("-").isdigit() else {"true": 1, "false": 0}.get(label.lower(), label)


class Refitter:
    def __init__(self, saved: list[Any], name: str | None, classes: list[str]) -> None:
        copyable = [each for each in saved if hasattr(each, "classes_") and hasattr(each, "get_params")]
        self.estimator = copyable[0] if copyable else new_estimator(name)
        self.classes = np.array([typed(label) for label in classes])
        self.description = {
            "name": type(self.estimator).__name__,
            "isSaved": bool(copyable),
            "takesWeights": "sample_weight" in inspect.signature(self.estimator.fit).parameters,
        }

    def fit(
        self, rows: np.ndarray, target: np.ndarray, weights: np.ndarray | None, given: dict[str, Any]
    ) -> None:
        settings = {**self.estimator.get_params(deep=False), **given}
        if "num_boost_round" in settings:
            settings["n_estimators"] = settings.pop("num_boost_round")
        if isinstance(given.get("class_weight"), dict):
            settings["class_weight"] = {typed(key): value for key, value in given["class_weight"].items()}
        if self.description["name"].startswith("CatBoost"):
            settings["allow_writing_files"] = False
        kept = {key: clone(value, safe=False) for key, value in settings.items() if key not in UNSET}
        self.model = type(self.estimator)(**kept)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            extra = {} if weights is None else {"sample_weight": weights}
            self.model.fit(rows, self.classes[target.astype(int)], **extra)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        is_second = self.model.classes_[1] == self.classes[1]
        if hasattr(self.model, "predict_proba"):
            return self.model.predict_proba(rows)[:, int(is_second)]
        return self.model.decision_function(rows) * (1 if is_second else -1)
