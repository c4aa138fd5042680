"""Writes the benchmark's tables, and times pandas reading one in this fresh process."""

import resource
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from timing import best_time, reply, request

READERS = {
    ".csv": pd.read_csv,
    ".parquet": pd.read_parquet,
    ".jsonl": lambda path: pd.read_json(path, lines=True),
    ".xlsx": pd.read_excel,
}


def people(rows):
    """Fifteen columns of the kinds in a census or a loan book."""
    random = np.random.default_rng(0)
    words = ["Private", "Self-employed", "Married-civ-spouse", "HS-grad", "Sales", "Other", "North", "Never"]
    columns = {}
    for top in (2, 16, 90, 5_000, 1_000_000):
        columns[f"count_{top}"] = random.integers(top, size=rows)
    for digits in (1, 2, 4):
        columns[f"amount_{digits}"] = random.lognormal(3, 1, size=rows).round(digits)
    columns["amount_1"][random.random(rows) < 0.05] = np.nan
    for levels in (2, 3, 5, 7, 9, 16, 42):
        names = np.array([words[i % 8] + "-" * (i > 7) + "ABCDEFG"[i // 8] * (i > 7) for i in range(levels)])
        columns[f"kind_{levels}"] = names[random.zipf(1.5, size=rows) % levels]
    return pd.DataFrame(columns)


def write(path, rows, quoted):
    frame = people(rows)
    {
        ".csv": lambda: frame.to_csv(path, index=False, quoting=2 if quoted else 0),
        ".parquet": lambda: frame.to_parquet(path),
        ".jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        ".xlsx": lambda: frame.to_excel(path, index=False),
    }[path.suffix]()


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(path):
    # pandas reads a large CSV file on several threads unless told otherwise. We read on one.
    pd.set_option("mode.max_threads", 1)
    pyarrow.set_cpu_count(1)
    before = peak_megabytes()
    frame = READERS[path.suffix](path)
    megabytes = peak_megabytes() - before
    total = float(frame.select_dtypes("number").sum().sum())
    del frame
    ms, _ = best_time(lambda: len(READERS[path.suffix](path)), runs=2)
    reply(ms=ms, megabytes=megabytes, total=total)


asked = request()
if "rows" in asked:
    write(Path(asked["path"]), asked["rows"], asked["quoted"])
    reply()
else:
    measure(Path(asked["path"]))
