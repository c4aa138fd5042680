"""Writes fixtures/xgboost-<version>. Run it with XGBoost 2.1.4, 3.2.0 and the pinned version in turn."""

import json
import pickle

import numpy as np
import pandas as pd
import scipy.sparse
import xgboost as xgb
from cases import BINARY, CLASSES, NUMERIC, POSITIVE, SIGNAL, TRAIN, Cases, as_categories, probe_rows

VERSION = tuple(int(part) for part in xgb.__version__.split(".")[:2])
cases = Cases(f"xgboost-{VERSION[0]}.{VERSION[1]}")


def numeric(frame, **labels):
    return xgb.DMatrix(frame[NUMERIC], **labels)


def categorical(frame, **labels):
    return xgb.DMatrix(as_categories(frame), enable_categorical=True, **labels)


def train(file, target, parameters, matrix=numeric, rounds=3, **options):
    labels = target if isinstance(target, dict) else {"label": target}
    booster = xgb.train(
        {"max_depth": 3, "nthread": 1, **parameters}, matrix(TRAIN, **labels), rounds, **options
    )
    booster.save_model(cases.folder / file)
    return booster


def rows_for(booster):
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    trees = model.get("gbtree", model)["model"].get("trees", [])
    splits = [
        (TRAIN.columns[column], value)
        for tree in trees
        for column, value, left in zip(tree["split_indices"], tree["split_conditions"], tree["left_children"])
        if left >= 0 and column < len(NUMERIC)
    ]
    return probe_rows(splits, unseen=False)


def case(file, target, parameters, matrix=numeric, rounds=3, **facts):
    booster = train(file, target, parameters, matrix, rounds)
    rows = rows_for(booster)
    cases.add(file, rows, None if "refusal" in facts else booster.predict(matrix(rows)), **facts)
    return booster


LOGISTIC = {"objective": "binary:logistic"}
SOFTPROB = {"objective": "multi:softprob", "num_class": 3, "max_depth": 2}

booster = case("binary.json", BINARY, LOGISTIC, task="binary", shap=True)
rows = rows_for(booster)
(cases.folder / "pickled.ubj").write_bytes(pickle.loads(pickle.dumps(booster)).__getstate__()["handle"])
cases.add("pickled.ubj", rows, booster.predict(numeric(rows)))
case("multiclass.ubj", CLASSES, SOFTPROB, task="multiclass", shap=True)
case("two-classes.json", BINARY, {**SOFTPROB, "num_class": 2}, task="binary")
case("vector-leaves.json", CLASSES, {**SOFTPROB, "multi_strategy": "multi_output_tree"})
case("dart.json", BINARY, {**LOGISTIC, "booster": "dart", "rate_drop": 0.5, "one_drop": 1}, shap=True)
case("forest.json", CLASSES, {**SOFTPROB, "num_parallel_tree": 2, "subsample": 0.7}, rounds=1)
case("pruned.json", SIGNAL, {"tree_method": "exact", "gamma": 40, "max_depth": 5}, task="regression")
case("linear.json", CLASSES, {**SOFTPROB, "booster": "gblinear"}, shap=True)
case("hinge.json", BINARY, {"objective": "binary:hinge"}, task="binary")
case("reg-logistic.json", BINARY, {"objective": "reg:logistic"}, rounds=1)
for objective in [
    "count:poisson",
    "reg:gamma",
    "reg:tweedie",
    "survival:cox",
    "reg:absoluteerror",
    "reg:squaredlogerror",
    "reg:pseudohubererror",
]:
    case(f"{objective.split(':')[1]}.json", POSITIVE, {"objective": objective}, rounds=1, task="regression")
case(
    "aft.json",
    {"label_lower_bound": POSITIVE, "label_upper_bound": POSITIVE},
    {"objective": "survival:aft"},
    rounds=1,
)
case("ranking.json", {"label": CLASSES, "group": [200, 200]}, {"objective": "rank:ndcg"}, rounds=1)
QUANTILE = {"objective": "reg:quantileerror", "max_depth": 2}
case("quantile.json", SIGNAL, {**QUANTILE, "quantile_alpha": 0.8}, rounds=1)
case(
    "quantiles.json",
    SIGNAL,
    {**QUANTILE, "quantile_alpha": [0.2, 0.8]},
    rounds=1,
    refusal="2 targets or quantiles",
)

# XGBoost returns this objective's margin; a binary model's score here is always a probability.
booster = train("logitraw.json", BINARY, {"objective": "binary:logitraw"}, rounds=1)
cases.add("logitraw.json", rows, 1 / (1 + np.exp(-booster.predict(numeric(rows)))), task="binary")

half_wrong = np.where(np.arange(len(TRAIN)) % 3 == 0, 1 - BINARY, BINARY)
stopping = {
    "evals": [(numeric(TRAIN, label=half_wrong), "check")],
    "early_stopping_rounds": 2,
    "verbose_eval": False,
}
booster = train("stopped.json", BINARY, LOGISTIC, rounds=50, **stopping)
best = booster.predict(numeric(rows), iteration_range=(0, booster.best_iteration + 1))
cases.add("stopped.json", rows, best)
cases.add("stopped.json", rows, booster.predict(numeric(rows)), options={"allRounds": True})

booster = train(
    "marked.json", BINARY, LOGISTIC, lambda f, **labels: numeric(f.fillna(-999), missing=-999, **labels)
)
marked = rows.fillna(-999)
cases.add("marked.json", marked, booster.predict(numeric(marked, missing=-999)), options={"missing": -999})


def sparse(frame, **labels):
    return xgb.DMatrix(scipy.sparse.csr_matrix(frame[NUMERIC].to_numpy()), **labels)


case("sparse.json", BINARY, LOGISTIC, sparse, options={"sparse": True}, features=NUMERIC)

GROUPED = {**LOGISTIC, "max_depth": 4, "max_cat_to_onehot": 4}
if VERSION < (3, 1):
    booster = case("categorical.json", BINARY, GROUPED, categorical, refusal="keeps only category codes")
    coded = as_categories(rows).apply(
        lambda column: column.cat.codes if column.dtype == "category" else column
    )
    cases.add("categorical.json", coded, booster.predict(categorical(rows)))
    cases.add("categorical.json", coded.assign(plan=rows["plan"]), refusal='"plan" was categorical')
else:
    booster = case("categorical.json", BINARY, GROUPED, categorical, shap=True)
    case("categorical.ubj", BINARY, GROUPED, categorical)
    empty = rows.assign(city=rows["city"].where(rows.index % 2 == 0))
    cases.add("categorical.json", empty, booster.predict(categorical(empty)))
    cases.add("categorical.json", probe_rows(), refusal='"Lima", which XGBoost refuses')

    def accented(frame):
        return frame.assign(city=frame["city"].replace({"Oslo": "Århus", "Paris": "München"}))

    def accented_matrix(frame, **labels):
        frame = accented(frame)[["age", "city"]]
        names = sorted(accented(TRAIN)["city"].unique())
        return xgb.DMatrix(
            frame.assign(city=pd.Categorical(frame["city"], names)), enable_categorical=True, **labels
        )

    booster = train("accented.json", BINARY, GROUPED, accented_matrix)
    if VERSION < (3, 4):
        cases.add("accented.json", accented(rows), refusal="non-ASCII category names")
    else:
        cases.add("accented.json", accented(rows), booster.predict(accented_matrix(rows)))

for file, options in [
    ("dummies.json", {"dummy_na": True}),
    ("drop-first.json", {"drop_first": True, "prefix_sep": "="}),
]:
    columns = pd.get_dummies(TRAIN, columns=["city", "plan"], **options).columns

    def dummies(frame, options=options, columns=columns, **labels):
        return xgb.DMatrix(
            pd.get_dummies(as_categories(frame), **options).set_axis(columns, axis=1), **labels
        )

    case(file, BINARY, {**LOGISTIC, "max_depth": 4}, dummies, shap=True)

cases.save()
