"""Writes small models, and what scikit-learn, the boosters and InterpretML compute for them, to fixtures/."""

import json
import pickle
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from interpret.utils import purify
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FOLDER = Path(__file__).parent / "fixtures"
ROWS, CURVES, REPEATS = 400, 4, 40
GRIDS = {"a": [-1.5, -0.25, 0.0, 0.5, 2.0], "b": [-1.0, 0.0, 1.0], "colour": ["blue", "green", "red"]}
NUMBERS = ["a", "b", "c", "noise"]

random = np.random.default_rng(0)
frame = pd.DataFrame(np.round(random.normal(size=(ROWS, 4)) * 16) / 16, columns=NUMBERS)
frame["colour"] = random.choice(GRIDS["colour"], ROWS)
frame["amount"] = (
    frame.a + frame.b * frame.c + (frame.colour == "red") + random.normal(size=ROWS) / 2
).round(3)
frame["passed"] = (frame.amount > 0.3).astype(int)
frame["grade"] = np.digitize(frame.amount, [-0.3, 1])
frame["weight"] = random.integers(1, 5, ROWS)
frame.to_csv(FOLDER / "rows.csv", index=False)


def rounded(values):
    return np.round(np.asarray(values, float), 9).tolist()


def encoded(model):
    steps = (StandardScaler(), NUMBERS), (OneHotEncoder(sparse_output=False), ["colour"])
    return make_pipeline(make_column_transformer(*steps), model)


def record(file, model, label, columns, gains=None):
    x, y = frame[columns], frame[label]
    model.fit(x, y)
    if file.endswith(".pkl"):
        (FOLDER / file).write_bytes(pickle.dumps(model))
    else:
        getattr(model, "booster_", model).save_model(FOLDER / file)

    def dependence(features, **options):
        grids = {name: GRIDS[name] for name in features}
        categories = ["colour"] if "colour" in columns else None
        return partial_dependence(
            model,
            x,
            features,
            custom_values=grids,
            categorical_features=categories,
            method="brute",
            **options,
        )

    curves = dependence(["a"], kind="both")
    other = "colour" if "colour" in columns else "b"
    metrics = {"r2": "r2"} if label == "amount" else {"accuracy": "accuracy", "log-loss": "neg_log_loss"}
    shuffled = permutation_importance(model, x, y, scoring=metrics, n_repeats=REPEATS, random_state=0)
    return {
        "file": file,
        "label": label,
        "columns": columns,
        "other": other,
        "pdp": rounded(curves.average[-1]),
        "ice": rounded(curves.individual[-1][:CURVES]),
        "weighted": rounded(dependence([other], sample_weight=frame.weight).average[-1]),
        "pair": rounded(dependence(["a", other]).average[-1]),
        "permutation": {
            name: {"mean": rounded(result.importances_mean), "deviation": rounded(result.importances_std)}
            for name, result in shuffled.items()
        },
        "gain": gains and rounded(gains(model) / gains(model).sum()),
    }


def colours_together(pipeline):
    gains = pipeline[-1].feature_importances_
    return np.append(gains[: len(NUMBERS)], gains[len(NUMBERS) :].sum())


def own_gains(model):
    return model.feature_importances_


def purified(shape, sparse):
    scores = random.normal(size=shape)
    weights = random.random(shape) ** 3 * (random.random(shape) > sparse)
    pure, impurities, intercept = purify(scores, weights, is_randomized=False)
    main = {axes[0]: values for axes, values in impurities}
    return {
        "scores": scores.tolist(),
        "weights": weights.tolist(),
        "pair": rounded(pure),
        "main": [rounded(main[0]), rounded(main[1])],
        "intercept": float(np.ravel(intercept)[0]),
    }


everything = [*NUMBERS, "colour"]
small = {"n_estimators": 8, "max_depth": 4, "random_state": 0}
models = [
    record(
        "xgboost.json",
        xgboost.XGBClassifier(importance_type="total_gain", **small),
        "passed",
        NUMBERS,
        own_gains,
    ),
    record(
        "lightgbm.txt",
        lightgbm.LGBMClassifier(importance_type="gain", verbose=-1, **small),
        "grade",
        NUMBERS,
        own_gains,
    ),
    record("forest.pkl", encoded(RandomForestClassifier(**small)), "passed", everything, colours_together),
    record("boosting.pkl", GradientBoostingClassifier(**small), "passed", NUMBERS, own_gains),
    record("histogram.pkl", HistGradientBoostingRegressor(max_iter=8, max_depth=4), "amount", NUMBERS),
    record("linear.pkl", encoded(LogisticRegression()), "passed", everything),
    record(
        "network.pkl",
        encoded(MLPClassifier([6], solver="lbfgs", max_iter=2000, random_state=0)),
        "passed",
        everything,
    ),
]
xgboost.XGBClassifier(n_estimators=25, max_depth=2).fit(frame[NUMBERS], frame.passed).save_model(
    FOLDER / "depth-2.json"
)
tables = [purified((2, 2), 0), purified((3, 7), 0), purified((12, 9), 0.4)]
expected = {"grids": GRIDS, "repeats": REPEATS, "models": models, "tables": tables}
(FOLDER / "expected.json").write_text(json.dumps(expected))
