"""The synthetic people that every model here learns from, and how a case is written down."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

NUMERIC = ["age", "net income", "debt"]
CITIES = ["Paris", "New York", " Rome", "Oslo", "?"]


def people(count, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "age": random.integers(18, 70, count).astype(float),
            "net income": np.round(random.lognormal(3, 0.6, count), 1),
            "debt": np.where(random.random(count) < 0.2, np.nan, random.integers(-3, 6, count) / 10),
            "city": random.choice(CITIES, count).astype(object),
            "plan": random.choice([3, 5, 9], count),
        }
    )


TRAIN = people(400, 0)
SIGNAL = (
    (TRAIN["age"] - 44) / 15
    + np.log(TRAIN["net income"] / 20) * 1.5
    + TRAIN["debt"].fillna(0.7) * 3
    + TRAIN["city"].isin(["Paris", " Rome"]) * 1.5
    + (TRAIN["plan"] == 5) * 1.5
    + np.random.default_rng(1).normal(0, 0.5, len(TRAIN))
    - 1.8
).to_numpy()
BINARY = (SIGNAL > 0).astype(int)
CLASSES = np.digitize(SIGNAL, [-1, 1])
POSITIVE = np.exp(SIGNAL / 3)


def probe_rows(thresholds=(), gaps=True, unseen=True):
    """Ordinary rows, then rows on and just beside each of `thresholds`, which are (column, value) pairs."""
    rows = people(24, 2)
    if gaps:
        rows.loc[0, "age"] = rows.loc[1, "net income"] = np.nan
    else:
        rows["debt"] = rows["debt"].fillna(0)
    if unseen:
        rows.loc[2, "city"], rows.loc[3, "plan"] = "Lima", 7
    chosen = sorted({pair for pair in thresholds if pair[0] in NUMERIC and abs(pair[1]) < 1e30})
    edges = []
    for index, (column, value) in enumerate(chosen[:: len(chosen) // 5 + 1]):
        single = np.float32(value)
        beside = [
            np.nextafter(kind, kind.dtype.type(end))
            for kind in (np.float64(value), single)
            for end in (-1e9, 1e9)
        ]
        edges += [rows.iloc[[4 + index]].assign(**{column: float(edge)}) for edge in [value, *beside]]
    return pd.concat([rows, *edges], ignore_index=True)


def as_categories(frame, columns=("city", "plan")):
    known = {column: sorted(TRAIN[column].unique()) for column in columns}
    return frame.assign(**{c: pd.Categorical(frame[c].where(frame[c].isin(v)), v) for c, v in known.items()})


class Cases:
    """One folder of model files, with `cases.json` saying what each must predict or why it is refused."""

    def __init__(self, name):
        self.folder = Path(__file__).parent / "fixtures" / name
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.cases = []

    def add(self, file, rows, scores=None, **facts):
        cells = {name: [None if pd.isna(cell) else cell for cell in rows[name].tolist()] for name in rows}
        if scores is not None:
            scores = np.asarray(scores, dtype=float).reshape(len(rows), -1)
            scores = scores[:, 1:] if scores.shape[1] == 2 else scores
            facts["scores"] = [float(f"{score:.9g}") for score in scores.ravel()]
        self.cases.append({"file": file, **facts, "rows": cells})

    def save(self):
        lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in self.cases)
        (self.folder / "cases.json").write_text(f"[\n{lines}\n]\n")
