"""Writes a project of a given size, unless it is there: data.csv, and two XGBoost models of it."""

from pathlib import Path

import numpy as np
import pandas as pd
from timing import reply, request
from xgboost import XGBClassifier

job = request()
folder, rows, columns = Path(job["folder"]), job["rows"], job["columns"]
if not (folder / "model.json").exists():
    random = np.random.default_rng(7)
    group = random.integers(job["groups"], size=rows)
    X = pd.DataFrame(random.normal(size=(rows, columns)).round(2), columns=[f"x{i}" for i in range(columns)])
    X["x0"] = (X.x0 + group % 2).round(2)
    X["x1"] = (X.x1 > 0).astype(int)
    margin = X.to_numpy() @ (1 / np.arange(1, columns + 1)) + X.x2 * X.x3 / 2 - 0.7
    label = (margin + random.logistic(size=rows) > 0).astype(int)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(700, size=rows), unit="D")
    X.assign(group=[f"g{g}" for g in group], day=day, label=label).to_csv(folder / "data.csv", index=False)
    for name, seed in ("earlier", 1), ("model", 2):
        model = XGBClassifier(n_estimators=job["trees"], learning_rate=0.05, subsample=0.8, random_state=seed)
        model.fit(X[:20_000], label[:20_000]).save_model(folder / f"{name}.json")
reply()
