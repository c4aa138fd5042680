"""Writes fixtures/lightgbm."""

import lightgbm as lgb
import numpy as np
import pandas as pd
from cases import BINARY, CLASSES, NUMERIC, POSITIVE, SIGNAL, TRAIN, Cases, as_categories, probe_rows

cases = Cases("lightgbm")
COMMON = {
    "num_leaves": 8,
    "learning_rate": 0.5,
    "min_data_per_group": 5,
    "min_data_in_leaf": 8,
    "verbose": -1,
}


def numeric(frame):
    return frame[NUMERIC]


def case(name, target, parameters, prepare=as_categories, rounds=3, edit=None, dataset=None, **facts):
    data = lgb.Dataset(prepare(TRAIN), target, **(dataset or {}))
    booster = lgb.train({**COMMON, **parameters}, data, rounds)
    booster.save_model(cases.folder / f"{name}.txt")
    lines = [
        line.split("=")[1].split()
        for line in booster.model_to_string().splitlines()
        if line.startswith(("split_feature=", "threshold="))
    ]
    splits = [
        (NUMERIC[int(c)], float(v))
        for cs, vs in zip(lines[::2], lines[1::2])
        for c, v in zip(cs, vs)
        if int(c) < 3
    ]
    rows = probe_rows(splits)
    rows.loc[5, "city"] = np.nan
    rows = edit(rows) if edit else rows
    scores = booster.predict(prepare(rows), num_iteration=facts.get("options", {}).get("iterations"))
    cases.add(f"{name}.txt", rows, None if "refusal" in facts else scores, **facts)


LOGISTIC = {"objective": "binary"}
SOFTMAX = {"objective": "multiclass", "num_class": 3, "num_leaves": 4}

case("binary", BINARY, LOGISTIC, task="binary", shap=True)
case("first-iterations", CLASSES, SOFTMAX, options={"iterations": 2})
case("multiclass", CLASSES, SOFTMAX, task="multiclass", shap=True)
case("two-classes", BINARY, {**SOFTMAX, "num_class": 2}, task="binary")
case("one-versus-all", CLASSES, {**SOFTMAX, "objective": "multiclassova", "sigmoid": 1.5})
case("steep", BINARY, {**LOGISTIC, "sigmoid": 2})
case("forest", BINARY, {**LOGISTIC, "boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6})
case("dart", BINARY, {**LOGISTIC, "boosting": "dart", "drop_rate": 0.9, "skip_drop": 0})
case("zero-missing", BINARY, {**LOGISTIC, "zero_as_missing": True}, numeric, shap=True)
case("no-missing", BINARY, {**LOGISTIC, "use_missing": False}, numeric)
case("infinite-threshold", TRAIN["debt"].isna(), LOGISTIC, numeric, rounds=1)
case("one-leaf", BINARY, {**LOGISTIC, "min_gain_to_split": 1e9}, numeric)
case("unnamed", SIGNAL, {}, lambda frame: numeric(frame).to_numpy(), features=NUMERIC, task="regression")
case("square-root", SIGNAL, {"reg_sqrt": True}, rounds=2)
for objective in ["poisson", "gamma", "tweedie", "huber", "fair", "quantile", "mape", "regression_l1"]:
    case(objective, POSITIVE, {"objective": objective}, numeric, rounds=1, task="regression")
for objective in ["cross_entropy", "cross_entropy_lambda"]:
    case(objective, BINARY, {"objective": objective}, numeric, rounds=1)
case("ranking", CLASSES, {"objective": "lambdarank"}, numeric, rounds=1, dataset={"group": [200, 200]})
case("custom", SIGNAL, {"objective": lambda scores, data: (scores - SIGNAL, np.ones(len(SIGNAL)))}, rounds=1)
case("linear-leaves", BINARY, {**LOGISTIC, "linear_tree": True}, blackBox=True)
case("linear-leaves-multiclass", CLASSES, {**SOFTMAX, "linear_tree": True}, numeric, blackBox=True)

case(
    "declared-categorical",
    BINARY,
    LOGISTIC,
    lambda frame: as_categories(frame, ["city"]),
    dataset={"categorical_feature": ["city", "plan"]},
    edit=lambda rows: rows.assign(plan=np.resize([5, 5.9, -1, np.nan, 3, 9, 700, 4.9], len(rows))),
)


def ordered(frame, column="city"):
    frame = as_categories(frame)
    return frame.assign(**{column: frame[column].cat.as_ordered()})


def with_flag(frame):
    """A column whose values could be the codes of the ordered one beside it."""
    return frame.assign(flag=(frame["debt"] > 0).astype(int))[[*NUMERIC, "city", "flag", "plan"]]


def flagged(column):
    return {"prepare": lambda frame: ordered(with_flag(frame), column), "edit": with_flag}


case("ordered", BINARY, LOGISTIC, ordered)
case("ordered-beside-flag", BINARY, LOGISTIC, **flagged("city"))
case(
    "ordered-numbers-beside-flag", BINARY, LOGISTIC, **flagged("plan"), refusal="which of its category lists"
)
case("dummies", BINARY, LOGISTIC, lambda frame: pd.get_dummies(as_categories(frame)), shap=True)
cases.save()
