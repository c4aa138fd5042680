"""The quickest Python that we could write for the whole job: load, audit, proxies and a SHAP summary.

It uses plain pandas for the audit, which is far faster than Fairlearn, and gives no intervals.
"""

import sys
import time

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from timing import reply, request
from woodelf import WoodelfExplainer
from xgboost import XGBClassifier

job = request()
adult = pd.read_csv(job["data"])
raw = adult.drop(columns=["income", "sex", "race"])
X = pd.get_dummies(raw).astype(float)
truth = adult.income == ">50K"
model = XGBClassifier(n_estimators=100, max_depth=6, n_jobs=job["threads"])
if job.get("train"):
    model.fit(X, truth).save_model(job["model"])
    reply()
    sys.exit()

model.load_model(job["model"])
outcomes = adult.assign(decided=model.predict(X), truth=truth)
rates = [
    outcomes.groupby([*by, "truth"]).decided.agg(["mean", "size"])
    for by in (["sex"], ["race"], ["sex", "race"])
]

values = pd.DataFrame(WoodelfExplainer(model, X).shap_values(X, verbose=False), columns=X.columns)
source = {
    name: name if name in raw else max((c for c in raw if name.startswith(f"{c}_")), key=len) for name in X
}
by_column = values.T.groupby(source).sum().T
gaps = [by_column.groupby(adult[attribute]).mean() for attribute in ("sex", "race")]

held_out = np.arange(len(adult)) % 2 == 0
reveals = {}
for member in (adult.sex == "Female", adult.race == "Black"):
    for column in raw:
        bins = (
            pd.qcut(raw[column], 32, duplicates="drop").cat.codes
            if raw[column].nunique() > 64
            else raw[column]
        )
        shares = bins[held_out].map(member[~held_out].groupby(bins[~held_out]).mean()).fillna(member.mean())
        reveals[member.name, column] = roc_auc_score(member[held_out], shares)

reply(
    selected=float(outcomes.decided[adult.sex == "Female"].mean()),
    top=by_column.abs().mean().idxmax(),
    ms=1000 * time.process_time(),
)
