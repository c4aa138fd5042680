"""Trains a tree model on a CSV file whose last column is the label, and times lime and DiCE on it."""

import contextlib
import io
import time

import dice_ml
import joblib
import numpy as np
import pandas as pd
import xgboost
from lime.lime_tabular import LimeTabularExplainer
from raiutils.exceptions import UserConfigValidationException
from sklearn.ensemble import RandomForestClassifier
from timing import best_time, reply, request

MODELS = {
    "XGBoost": lambda: xgboost.XGBClassifier(n_estimators=100, max_depth=6, n_jobs=1),
    "random forest": lambda: RandomForestClassifier(100, max_depth=10, random_state=0),
}


def synthetic(rows, width):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, width)).round(3)
    margin = x @ (1.5 / np.arange(1, width + 1)) + x[:, 1] * x[:, 2]
    return pd.DataFrame(x).add_prefix("x").assign(label=margin + random.logistic(size=rows) > 0)


def time_lime(model, x, categorical, rows):
    values = x.to_numpy(float)
    positions = [x.columns.get_loc(name) for name in categorical]

    def explain(count):
        explainer = LimeTabularExplainer(values, categorical_features=positions, random_state=0)
        for row in values[:count]:
            explainer.explain_instance(row, model.predict_proba, num_features=x.shape[1])

    return {"one": best_time(lambda: explain(1), 2)[0], "many": best_time(lambda: explain(rows), 1)[0]}


def time_dice(model, x, y, held, rows):
    """DiCE's random search, which is its fastest method."""
    start = time.process_time()
    data = dice_ml.Data(dataframe=x.assign(label=y), continuous_features=list(x), outcome_name="label")
    dice = dice_ml.Dice(data, dice_ml.Model(model, backend="sklearn"), method="random")
    free = [name for name in x if name not in held]
    changed = []
    for row in range(rows):
        own = x[row : row + 1]
        try:
            found = dice.generate_counterfactuals(own, 4, features_to_vary=free, random_seed=0)
            answers = found.cf_examples_list[0].final_cfs_df_sparse[list(x)].to_numpy(float)
            changed.append((~np.isclose(answers, own.to_numpy(float))).sum(axis=1).tolist())
        except UserConfigValidationException:
            changed.append([])
    return {"ms": (time.process_time() - start) * 1000, "changed": changed}


asked = request()
x = pd.read_csv(asked["source"]) if "source" in asked else synthetic(*asked["shape"])
y = pd.factorize(x.pop(x.columns[-1]), sort=True)[0]
# Categories are coded beforehand, which spares the peers an encoder.
categorical = list(x.select_dtypes(exclude="number"))
x = x.assign(**{name: pd.factorize(x[name])[0] for name in categorical}).astype(float)
model = MODELS[asked["kind"]]().fit(x, y)
x.to_csv(asked["data"], index=False)
joblib.dump(model, asked["model"])
with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    lime = time_lime(model, x, categorical, asked["rows"])
    dice = time_dice(model, x, y, asked["held"], asked["rows"])
reply(lime=lime, dice=dice)
