"""Records what XGBoost, onnxruntime, scikit-learn and Fairlearn say about the hiring example."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from fairlearn import metrics
from sklearn.model_selection import train_test_split
from xgboost import XGBClassifier

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[2] / "examples" / "hiring"
RATES = {
    "selectionRate": metrics.selection_rate,
    "tpr": metrics.true_positive_rate,
    "fpr": metrics.false_positive_rate,
    "fnr": metrics.false_negative_rate,
}

applicants = pd.read_csv(EXAMPLE / "applicants.csv")
_, held_out = train_test_split(np.arange(len(applicants)), test_size=0.4, random_state=0)


def booster_scores():
    model = XGBClassifier()
    model.load_model(EXAMPLE / "model.json")
    return model.predict_proba(pd.get_dummies(applicants)[model.feature_names_in_])[:, 1]


def network_scores():
    session = onnxruntime.InferenceSession(EXAMPLE / "network.onnx")
    feeds = {
        each.name: applicants[[each.name]].to_numpy(object if "string" in each.type else np.float32)
        for each in session.get_inputs()
    }
    return np.array([row[1] for row in session.run(None, feeds)[1]])


def expectations(scores):
    rows = applicants.iloc[held_out]
    arguments = {"y_true": rows.hired, "y_pred": scores[held_out] >= 0.5, "sensitive_features": rows.gender}
    return {
        "firstScores": scores[:50].tolist(),
        "heldOutRows": len(rows),
        "rates": metrics.MetricFrame(metrics=RATES, **arguments).by_group.to_dict("index"),
        "ratio": metrics.demographic_parity_ratio(**arguments),
    }


expected = {"model.json": expectations(booster_scores()), "network.onnx": expectations(network_scores())}
(HERE / "fixtures" / "expected.json").write_text(json.dumps(expected) + "\n")
