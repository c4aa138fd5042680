"""Writes fixtures/scaled: the same models trained on raw, standardised and min-max scaled columns.

Run it with scikit-learn 1.9.1: skl2onnx does not import with 1.10.
"""

import json

import lightgbm as lgb
import numpy as np
import xgboost as xgb
from cases import BINARY, SIGNAL, TRAIN, Cases
from skl2onnx import to_onnx
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

folder = Cases("scaled").folder
raw = TRAIN[["age", "net income", "debt"]].fillna(0.7) * [1, 1000, 1]
versions = {
    "raw": raw,
    "standard": (raw - raw.mean()) / raw.std(),
    "unit": (raw - raw.min()) / (raw.max() - raw.min()),
}

for name, frame in versions.items():
    xgb.XGBClassifier(n_estimators=4, max_depth=3).fit(frame, BINARY).save_model(
        folder / f"xgboost-{name}.json"
    )
    lgb.train({"objective": "binary", "verbose": -1}, lgb.Dataset(frame, BINARY), 4).save_model(
        folder / f"lightgbm-{name}.txt"
    )
    matrix = frame.to_numpy(np.float32)
    for kind, estimator, target in [
        ("logistic", LogisticRegression(max_iter=1000), BINARY),
        ("pipeline", make_pipeline(StandardScaler(), LogisticRegression()), BINARY),
        ("linear", LinearRegression(), SIGNAL),
        ("network", MLPClassifier((4,), solver="lbfgs", alpha=1, random_state=0), BINARY),
    ]:
        model = to_onnx(estimator.fit(frame.to_numpy(), target), matrix[:1])
        model.graph.name = kind
        (folder / f"{kind}-{name}.onnx").write_bytes(model.SerializeToString())

tables = {name: frame.round(7).to_dict("list") for name, frame in versions.items()}
(folder / "data.json").write_text(
    json.dumps({**tables, "hired": BINARY.tolist(), "score": SIGNAL.round(3).tolist()})
)
