"""Fits LightGBM and scikit-learn on the first rows of a CSV file, and scores the rest."""

import lightgbm
import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from timing import best_time, reply, request


def write_synthetic(path, rows, width):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, width)).round(4)
    city = random.integers(40, size=rows)
    margin = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(3 * x[:, 3]) + random.normal(size=40)[city]
    x[random.random(rows) < 0.1, 0] = np.nan
    frame = pd.DataFrame(x).add_prefix("x").assign(city=[f"city {code}" for code in city])
    frame.assign(label=(margin + random.logistic(size=rows) > 0).astype(int)).to_csv(path, index=False)


def logistic_regression():
    numbers = make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")
    categories = OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")
    return make_pipeline(make_column_transformer(numbers, categories), LogisticRegression(max_iter=1000))


def compare(path, train_rows):
    frame = pd.read_csv(path)
    label = frame.pop(frame.columns[-1])
    y = label != label[0]
    x = frame.astype({name: "category" for name in frame.select_dtypes(exclude="number")})
    results = {}
    for name, model in {
        "booster": lightgbm.LGBMClassifier(n_jobs=1, verbose=-1),
        "linear": logistic_regression(),
    }.items():
        ms, _ = best_time(lambda model=model: model.fit(x[:train_rows], y[:train_rows]))
        auc = roc_auc_score(y[train_rows:], model.predict_proba(x[train_rows:])[:, 1])
        results[name] = {"ms": ms, "auc": auc}
    return results


asked = request()
if "synthetic" in asked:
    write_synthetic(**asked["synthetic"])
    reply()
else:
    reply(**compare(asked["path"], asked["trainRows"]))
