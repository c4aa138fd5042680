"""Trains XGBoost on Adult into a folder, and prints what Fairlearn measures for it."""

import json
import sys

import pandas as pd
from fairlearn import metrics
from sklearn.metrics import accuracy_score, precision_score
from xgboost import XGBClassifier

data, folder = sys.argv[1:]
adult = pd.read_csv(data)
X = pd.get_dummies(adult.drop(columns=["income", "sex", "race"]))
truth = (adult.income == ">50K").astype(int)
model = XGBClassifier(n_estimators=30, max_depth=5, n_jobs=1).fit(X, truth)
model.save_model(f"{folder}/model.json")

RATES = {
    "selectionRate": metrics.selection_rate,
    "tpr": metrics.true_positive_rate,
    "fpr": metrics.false_positive_rate,
    "fnr": metrics.false_negative_rate,
    "ppv": precision_score,
    "accuracy": accuracy_score,
}


def measure(columns):
    arguments = {"y_true": truth, "y_pred": model.predict(X), "sensitive_features": adult[columns]}
    frame = metrics.MetricFrame(metrics=RATES, **arguments)
    differences, ratios = frame.difference(), frame.ratio()
    return {
        "groups": frame.by_group.reset_index().to_dict("records"),
        "differences": [
            differences.selectionRate,
            differences.tpr,
            metrics.equalized_odds_difference(**arguments),
        ],
        "ratio": ratios.selectionRate,
    }


print(json.dumps([measure(columns) for columns in (["sex"], ["race"], ["sex", "race"])]))
