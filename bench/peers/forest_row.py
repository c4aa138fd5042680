"""One row of the default random forest with shap: from a cold start, and again once loaded."""

import time
from pathlib import Path

import joblib
import pandas as pd
import shap
from timing import best_time, reply, request

job = request()
folder = Path(job["folder"])
model = joblib.load(folder / "model.joblib")
X = pd.get_dummies(pd.read_csv(folder / "adult.csv"))[model.feature_names_in_].astype(float)
explainer = shap.TreeExplainer(model, X[: job["rows"]])


def explain():
    return explainer.shap_values(X[7:8], check_additivity=False)


explain()
reply(cold=1000 * time.process_time(), loaded=best_time(explain)[0])
