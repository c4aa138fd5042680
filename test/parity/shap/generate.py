"""Writes small models, and what XGBoost, LightGBM and shap compute for them, to fixtures/."""

import json
import pickle
from pathlib import Path

import lightgbm
import numpy as np
import shap
import xgboost
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

FOLDER = Path(__file__).parent / "fixtures"
ROWS, BACKGROUND = 4, 60

random = np.random.default_rng(0)
complete = np.round(random.normal(size=(400, 12)) * 64) / 64
complete[:, 0] = random.integers(0, 6, len(complete))
signal = complete[:, 1] * complete[:, 2] + complete[:, 0] % 3 + complete[:, 3:].sum(axis=1) / 2
binary, classes = signal > 1, np.digitize(signal, [0.3, 1.6])
gappy = np.where(random.random(complete.shape) < 0.1, np.nan, complete)
cases = []


def record(name, file, x, values, base, **more):
    numbers = {"values": values, "base": base} | more
    numbers = {key: np.round(np.asarray(value, float), 8).ravel().tolist() for key, value in numbers.items()}
    cases.append({"name": name, "file": file, "data": "gappy" if x is gappy else "complete"} | numbers)
    return cases[-1]


def record_background(name, file, explainer, select=lambda values: values):
    values = select(explainer.shap_values(complete[:ROWS]))
    record(name, file, complete, values, np.ravel(explainer.expected_value)[-1])["background"] = BACKGROUND


booster = xgboost.XGBClassifier(n_estimators=8, max_depth=5).fit(gappy, binary).get_booster()
booster.save_model(FOLDER / "xgboost.json")
values = booster.predict(xgboost.DMatrix(gappy[:ROWS]), pred_contribs=True)
pairs = booster.predict(xgboost.DMatrix(gappy[:ROWS]), pred_interactions=True)
record("XGBoost", "xgboost.json", gappy, values[:, :-1], values[0, -1], interactions=pairs[:, :-1, :-1])
record_background("shap on XGBoost", "xgboost.json", shap.TreeExplainer(booster, complete[:BACKGROUND]))

model = lightgbm.LGBMClassifier(n_estimators=5, min_data_per_group=5, cat_smooth=1, verbose=-1)
model.fit(gappy, classes, categorical_feature=[0]).booster_.save_model(FOLDER / "lightgbm.txt")
values = model.predict(gappy[:ROWS], pred_contrib=True).reshape(ROWS, 3, -1)[:, 2]
record("LightGBM, multiclass with categories", "lightgbm.txt", gappy, values[:, :-1], values[0, -1])[
    "output"
] = 2

model = RandomForestClassifier(3, random_state=0).fit(complete, binary)
(FOLDER / "forest.pkl").write_bytes(pickle.dumps(model))
explainer = shap.TreeExplainer(model)
values, pairs = explainer.shap_values(complete[:ROWS]), explainer.shap_interaction_values(complete[:ROWS])
record(
    "shap on a forest",
    "forest.pkl",
    complete,
    values[..., 1],
    explainer.expected_value[1],
    interactions=pairs[..., 1],
)
explainer = shap.TreeExplainer(model, complete[:BACKGROUND])
record_background("shap on a forest, with background", "forest.pkl", explainer, lambda values: values[..., 1])

model = LogisticRegression().fit(complete, binary)
(FOLDER / "linear.pkl").write_bytes(pickle.dumps(model))
record_background("shap on a linear model", "linear.pkl", shap.LinearExplainer(model, complete[:BACKGROUND]))

data = {
    name: [[None if np.isnan(cell) else cell for cell in column] for column in x[:BACKGROUND].T]
    for name, x in {"complete": complete, "gappy": gappy}.items()
}
(FOLDER / "expected.json").write_text(json.dumps({"rowCount": ROWS, "data": data, "cases": cases}))
