"""Writes fixtures/expected.json: what AIF360 and Fairlearn make of some made-up people."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from aif360.algorithms.preprocessing import Reweighing
from aif360.datasets import BinaryLabelDataset
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.preprocessing import CorrelationRemover
from sklearn.linear_model import LogisticRegression

COUNT = 600
random = np.random.default_rng(3)
group = random.choice(3, COUNT, p=[0.5, 0.3, 0.2])
x = (random.normal(size=(COUNT, 2)) + group[:, None] * [0.5, -0.2]).round(3)
label = (x @ [1.2, 0.7] + random.logistic(size=COUNT) > 0.6).astype(int)
weight = random.uniform(0.5, 3, COUNT).round(2)


def reweighed(weights):
    frame = pd.DataFrame({"first": (group == 0).astype(int), "label": label, "weight": weights})
    dataset = BinaryLabelDataset(
        df=frame, label_names=["label"], protected_attribute_names=["first"], instance_weights_name="weight"
    )
    return Reweighing([{"first": 0}], [{"first": 1}]).fit_transform(dataset).instance_weights.tolist()


model = LogisticRegression().fit(x, label)


def best_accuracy(constraints):
    optimizer = ThresholdOptimizer(
        estimator=model,
        constraints=constraints,
        prefit=True,
        predict_method="predict_proba",
        grid_size=20_000,
    ).fit(x, label, sensitive_features=group)
    return optimizer._pmf_predict(x, sensitive_features=group)[np.arange(COUNT), label].mean()


indicators = np.eye(3)[group][:, 1:]
expected = {
    "group": group.tolist(),
    "label": label.tolist(),
    "weight": weight.tolist(),
    "x": x.T.tolist(),
    "score": model.predict_proba(x)[:, 1].tolist(),
    "reweighed": reweighed(np.ones(COUNT)),
    "reweighedWithWeights": reweighed(weight),
    "decorrelated": CorrelationRemover(sensitive_feature_ids=[0, 1])
    .fit_transform(np.c_[indicators, x])
    .T.tolist(),
    "bestAccuracy": {
        "demographic-parity": best_accuracy("demographic_parity"),
        "equal-opportunity": best_accuracy("true_positive_rate_parity"),
        "equalized-odds": best_accuracy("equalized_odds"),
    },
}
(Path(__file__).parent / "fixtures" / "expected.json").write_text(json.dumps(expected) + "\n")
