"""From a cold start to each column's mean absolute SHAP value, with the whole table as background."""

import time

import pandas as pd
from timing import reply, request
from woodelf import WoodelfExplainer
from xgboost import XGBClassifier

job = request()
model = XGBClassifier(n_jobs=1)
model.load_model(job["model"])
X = pd.read_csv(job["data"], usecols=model.feature_names_in_).astype(float)
values = WoodelfExplainer(model, X).shap_values(X, verbose=False)
reply(meanAbs=abs(values).mean(axis=0).tolist(), ms=1000 * time.process_time())
