"""A small synthetic table, and rows to predict that hold gaps and unseen categories."""

import numpy as np
import pandas as pd

NUMBERS = ["age", "income", "hours"]
CATEGORIES = ["city", "sex", "grade"]


def draw(count, seed):
    random = np.random.RandomState(seed)
    return pd.DataFrame(
        {
            "age": random.randint(18, 70, count),
            "city": random.choice(
                ["Paris", " Oslo", "東京", "Lima", "Cork"], count, p=[0.4, 0.3, 0.2, 0.06, 0.04]
            ),
            "income": random.lognormal(1, 0.6, count).round(2),
            "sex": random.choice(["F", "M"], count),
            "hours": random.randint(-10, 30, count) / 10,
            "grade": random.choice([1, 2, 5], count),
            "member": random.rand(count) < 0.4,
        }
    ).astype({"city": object, "sex": object})


def with_gaps(table):
    table = table.copy()
    table.loc[::7, "income"] = np.nan
    table.loc[3::9, "city"] = np.nan
    return table


def flags(table):
    """Mostly zeros, and so coarse that many rows lie equally far apart."""
    cities = {f"in{at}": (table.city == city) * 1 for at, city in enumerate(["Paris", "Lima", "Cork"])}
    return table.assign(decade=table.age // 10, **cities)[["decade", "grade", *cities]]


CLEAN = draw(240, 0)
GAPPY = with_gaps(CLEAN)
CLEAN_ROWS = draw(24, 1)
GAPPY_ROWS = with_gaps(CLEAN_ROWS)
ODD_ROWS = GAPPY_ROWS.copy()
ODD_ROWS.loc[[1, 8], "city"] = "Atlantis"
ODD_ROWS.loc[[2, 8], "grade"] = 3
ODD_ROWS.loc[4, "hours"] = np.nan
ODD_ROWS.loc[5, ["age", "income"]] = [150, 500]

_signal = (
    (CLEAN.age - 44) / 15
    + np.log(CLEAN.income)
    - CLEAN.hours * (CLEAN.sex == "M")
    + CLEAN.city.isin(["Paris", "Lima"]) * 1.5
    + (CLEAN.grade == 2)
    + np.random.RandomState(2).normal(0, 0.8, len(CLEAN))
).to_numpy()
TARGETS = {
    "binary": np.where(_signal > np.median(_signal), "yes", "no"),
    "multiclass": np.digitize(_signal, np.quantile(_signal, [0.3, 0.7])),
    "regression": np.exp(_signal / 3),
}
TARGETS["coded"] = (TARGETS["binary"] == "yes").astype(int)
TARGETS["boolean"] = TARGETS["binary"] == "yes"
TARGETS["from-one"] = TARGETS["coded"] + 1
