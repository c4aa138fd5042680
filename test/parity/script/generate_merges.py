"""What pandas makes of merges and dates: each case's code, and the table X that it ends with."""

import json
import os
import runpy
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

PRELUDE = """import pandas as pd
loans = pd.read_csv("loans.csv")
people = pd.read_csv("people.csv")
towns = pd.read_csv("towns.csv")
"""
CASES = [
    'X = loans.merge(people, on="person", how="left")[["sum", "pay"]]',
    'X = pd.merge(loans[loans["sum"] > 20], people)[["sum", "pay"]]',
    'X = loans.merge(people[people.pay > 30], "left", "person").fillna(0)[["sum", "pay"]]',
    (
        'X = loans.merge(people, on="person").merge(towns.drop_duplicates("name"), left_on="town", right_on="name")'
        '[["sum", "pay", "size"]]'
    ),
    'people["rich"] = (people.pay > 50).astype(int)\nX = loans.merge(people, how="left")[["sum", "rich"]]',
    (
        'd = pd.to_datetime(loans["made"]).dt\nX = pd.DataFrame({"a": d.year, "b": d.quarter, "c": d.month, '
        '"d": d.day, "e": d.hour, "f": d.minute, "g": d.dayofweek, "h": d.dayofyear})'
    ),
    'X = pd.DataFrame({"a": pd.to_datetime(people["born"], format="%d/%m/%Y").dt.month})',
    'X = pd.DataFrame({"a": pd.to_datetime(people["born"], dayfirst=True).apply(lambda day: day.year)})',
    (
        'df = pd.read_csv("loans.csv", parse_dates=["made"]).merge(people)\n'
        'df["age"] = (df["made"] - pd.to_datetime(df["born"], dayfirst=True)).dt.days // 365\nX = df[["age"]]'
    ),
    (
        'loans["made"] = pd.to_datetime(loans["made"])\nloans = loans[loans["made"] >= "2023-06-01"].sort_values("made")\n'
        'X = loans.assign(a=(pd.Timestamp("2024-01-01") - loans["made"]).dt.days, '
        'b=(loans["made"].max() - loans["made"]).dt.days)[["a", "b"]]'
    ),
]


def tables():
    random = np.random.default_rng(3)

    def moments(start, count, minutes):
        return pd.Timestamp(start) + pd.to_timedelta(random.integers(0, minutes, count), "min")

    loans = pd.DataFrame(
        {
            "person": random.integers(0, 12, 20),
            "sum": random.integers(1, 99, 20),
            "made": moments("2023", 20, 10**6),
        }
    )
    loans.loc[4, "made"] = pd.NaT
    people = pd.DataFrame(
        {
            "person": random.permutation(12)[:9],
            "pay": random.integers(1, 99, 9),
            "town": random.choice(["Ash", "Elm", "Oak"], 9),
            "born": moments("1950", 9, 2 * 10**7).strftime("%d/%m/%Y"),
        }
    )
    towns = pd.DataFrame({"name": ["Oak", "Ash", "Oak"], "size": [5, 7, 9]})
    return {"loans.csv": loans, "people.csv": people, "towns.csv": towns}


def main():
    output = Path(__file__).resolve().parent / "fixtures" / "merges.json"
    files = {name: table.to_csv(index=False) for name, table in tables().items()}
    cases = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, text in files.items():
            Path(name).write_text(text)
        for code in CASES:
            Path("case.py").write_text(PRELUDE + code)
            variables = runpy.run_path("case.py")
            cases.append({"code": code, "rows": json.loads(variables["X"].to_json(orient="values"))})
        os.chdir(output.parent)
    output.write_text(json.dumps({"prelude": PRELUDE, "files": files, "cases": cases}) + "\n")


if __name__ == "__main__":
    main()
