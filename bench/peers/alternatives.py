"""Writes and runs training scripts, and finds Fairlearn's and OxonFair's best options for their models."""

import os
import pathlib
import runpy
import time
import warnings

import numpy as np
import oxonfair
import pandas as pd
import statsmodels.api as sm
from fairlearn import reductions
from fairlearn.postprocessing import ThresholdOptimizer
from oxonfair import group_metrics
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from timing import reply, request

warnings.simplefilter("ignore")

SCRIPT = """import joblib, pandas as pd
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier
df = pd.read_csv("people.csv")
X = pd.get_dummies(df.drop(columns=["outcome", "group"]))
y = df["outcome"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state={seed})
scaler = StandardScaler()
X_train, X_test = scaler.fit_transform(X_train), scaler.transform(X_test)
model = {model}
model.fit(X_train, y_train)
print(accuracy_score(y_test, model.predict(X_test)))
joblib.dump(model, "model.joblib")
"""
# The gap that each peer is asked for.
LIMIT = 0.02


def table(name, path):
    """With a two-valued `group` and `outcome`."""
    if name == "RAND health":
        frame = sm.datasets.randhie.load_pandas().data
        return frame.assign(group=frame.pop("physlm") > 0, outcome=frame.pop("mdvis") >= 4).drop(
            columns=["physlm", "mdvis"], errors="ignore"
        )
    frame = pd.read_csv(path)
    if name == "COMPAS":
        frame = frame[frame.race.isin(["African-American", "Caucasian"])].drop(
            columns=["decile_score", "score_text"]
        )
    group, label = {
        "Adult": ("sex", "income"),
        "COMPAS": ("race", "two_year_recid"),
        "401(k)": ("marr", "pira"),
        "hiring": ("gender", "hired"),
    }[name]
    groups, labels = frame.pop(group), frame.pop(label)
    return frame.assign(group=groups == groups.max(), outcome=labels == labels.max())


def run(folder):
    os.chdir(folder)
    return runpy.run_path("train.py")


def write(folder, name, path, model, seed, most):
    frame = table(name, path)
    frame = frame.sample(min(most, len(frame)), random_state=seed)
    frame.assign(group=np.where(frame.group, "a", "b"), outcome=frame.outcome.astype(int)).to_csv(
        f"{folder}/people.csv", index=False
    )
    pathlib.Path(folder, "train.py").write_text(SCRIPT.format(model=model, seed=seed))
    run(folder)


def peers(folder):
    """Each library's most accurate option within the limit on validation rows, blind to the group and not."""
    scope = run(folder)
    model, x, y, x_test, y_test = (
        scope[name] for name in ("model", "X_train", "y_train", "X_test", "y_test")
    )
    group, group_test = (scope["df"].group[each.index] for each in (y, y_test))
    x_fit, x_val, y_fit, y_val, group_fit, group_val = train_test_split(
        x, y, group, test_size=1 / 3, random_state=0
    )

    def figures(decided, labels=y_test, groups=group_test):
        rates = pd.Series(np.asarray(decided, float), labels.index).groupby(groups).mean()
        return {
            "gap": rates.max() - rates.min(),
            "volume": float(np.mean(decided)),
            "accuracy": float(np.mean(decided == labels)),
        }

    def gradient():
        search = reductions.ExponentiatedGradient(
            clone(model), reductions.DemographicParity(difference_bound=LIMIT / 2)
        )
        return search.fit(x, y, sensitive_features=group).predict(x_test, random_state=0)

    def grid():
        search = reductions.GridSearch(clone(model), reductions.DemographicParity(), grid_size=30)
        search.fit(x_fit, y_fit, sensitive_features=group_fit)
        tried = [(figures(each.predict(x_val), y_val, group_val), each) for each in search.predictors_]
        return max(tried, key=lambda pair: pair[0]["accuracy"] - 10 * max(0, pair[0]["gap"] - LIMIT))[
            1
        ].predict(x_test)

    def optimiser():
        fitted = ThresholdOptimizer(
            estimator=clone(model).fit(x_fit, y_fit), prefit=True, predict_method="predict_proba"
        )
        return fitted.fit(x_val, y_val, sensitive_features=group_val).predict(
            x_test, sensitive_features=group_test, random_state=0
        )

    def oxon(is_blind):
        codes = [(each == "b").to_numpy(int) for each in (group_fit, group_val, group_test)]
        inferred = {"inferred_groups": clone(model).fit(x_fit, codes[0])} if is_blind else {}
        fair = oxonfair.FairPredictor(
            clone(model).fit(x_fit, y_fit), oxonfair.DataDict(y_val.to_numpy(), x_val, codes[1]), **inferred
        )
        fair.fit(group_metrics.accuracy, group_metrics.demographic_parity, LIMIT)
        return fair.predict(oxonfair.DataDict(y_test.to_numpy(), x_test, codes[2]))

    found = []
    for name, is_blind, work in [
        ("Fairlearn ExponentiatedGradient", True, gradient),
        ("Fairlearn GridSearch", True, grid),
        ("OxonFair, inferred groups", True, lambda: oxon(True)),
        ("Fairlearn ThresholdOptimizer", False, optimiser),
        ("OxonFair", False, lambda: oxon(False)),
    ]:
        start = time.process_time()
        decided = np.asarray(work())
        found.append(
            {
                "name": name,
                "isBlind": is_blind,
                "ms": 1000 * (time.process_time() - start),
                **figures(decided),
            }
        )
    return found


asked = request()
for each in asked.get("write", []):
    write(**each)
for each in asked.get("run", []):
    run(each)
reply(peers=[peers(each) for each in asked.get("compare", [])])
