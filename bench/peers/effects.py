"""Trains a tree model, and times Woodelf's and scikit-learn's global explanations of it."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import partial_dependence, permutation_importance
from timing import best_time, reply, request
from woodelf.pdp import woodelf_pdp
from xgboost import XGBClassifier

MODELS = {
    "xgboost": lambda: XGBClassifier(n_estimators=100, max_depth=6, n_jobs=1),
    "lightgbm": lambda: LGBMClassifier(n_jobs=1, verbose=-1),
    "forest": lambda: RandomForestClassifier(30, max_depth=10, random_state=0),
}


def prepare(folder, library, rows, width):
    if not (folder / "model.pkl").exists():
        random = np.random.default_rng(0)
        x = pd.DataFrame(np.round(random.normal(size=(rows, width)) * 256) / 256).add_prefix("x")
        margin = x.x0 * x.x1 + np.sin(3 * x.x2) + x @ (1 / np.arange(1, width + 1))
        y = (margin + random.logistic(size=rows) > 0).astype(int)
        x.assign(label=y).to_csv(folder / "rows.csv", index=False)
        (folder / "model.pkl").write_bytes(pickle.dumps(MODELS[library]().fit(x, y)))
    x = pd.read_csv(folder / "rows.csv")
    return pickle.loads((folder / "model.pkl").read_bytes()), x, x.pop("label")


def compare(folder, library, rows, width, points, repeats):
    model, x, y = prepare(Path(folder), library, rows, width)
    runs = 3 if rows < 5000 else 1
    woodelf_ms, (curves, grids) = best_time(lambda: woodelf_pdp(model, x, k=points, verbose=False), runs)
    grid = {"x0": grids.x0}
    brute_ms, brute = best_time(lambda: partial_dependence(model, x, ["x0"], custom_values=grid), runs)
    shuffle_ms, shuffled = best_time(
        lambda: permutation_importance(model, x, y, n_repeats=repeats, random_state=0), runs
    )
    reply(
        grids=[grids[name].tolist() for name in x],
        woodelf={"ms": woodelf_ms, "values": curves["x0"].tolist()},
        brute={"ms": brute_ms, "values": brute.average[0].tolist()},
        shuffle={"ms": shuffle_ms, "values": shuffled.importances_mean.tolist()},
    )


compare(**request())
