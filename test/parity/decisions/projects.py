"""Builds each project that the fixtures describe, runs its training script, and records what it really decides.

In a fixture, `# case: NAME` starts a project's train.py and `# block: NAME` a passage that `# use: NAME`
inserts. `# file: PATH` starts another file of the project. `# before:` and `# after:` hold code to run
around the script, after which `# truth: ROWS, DECISIONS` and `# numbers: VALUE` are evaluated. Any other
`# key: value` is passed on to the test.
"""

import contextlib
import io
import json
import os
import re
import runpy
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

DIRECTIVE = re.compile(r"# (\w+): ?(.*)")


def make_loans(count=900, seed=3):
    random = np.random.default_rng(seed)
    race = random.choice(["Asian", "Black", "White"], count, p=[0.25, 0.3, 0.45])
    days = pd.Timestamp("2019-01-01") + pd.to_timedelta(random.permutation(1800)[:count], unit="D")
    loans = pd.DataFrame(
        {
            "loan_id": np.arange(count) + 5000,
            "customer": random.integers(0, count // 3, count),
            "issued": days.strftime("%Y-%m-%d"),
            "year": days.year,
            "branch": random.choice(["east", "north", "south", "west"], count),
            "race": race,
            "age": random.integers(16, 80, count),
            "income": np.round(random.lognormal(10.6 - 0.3 * (race == "Black"), 0.5) / 1000, 2),
            "debt": np.round(random.gamma(2 + (race == "Asian"), 5), 2),
            "late": random.poisson(0.8, count),
        }
    )
    risk = -0.03 * loans.income + 0.07 * loans.debt + 0.6 * loans.late - 1
    loans["default"] = (risk + random.logistic(size=count) > 0).astype(int)
    return loans


def read_cases(path):
    cases, blocks = {}, {}
    for line in path.read_text().splitlines():
        key, value = match.groups() if (match := DIRECTIVE.fullmatch(line)) else (None, None)
        if key == "block":
            lines = blocks[value] = []
        elif key == "case":
            lines = []
            case = cases[value] = {"files": {"train.py": lines}}
        elif key == "file":
            lines = case["files"][value] = []
        elif key == "use":
            lines += blocks[value]
        elif key:
            case[key] = value
        else:
            lines.append(line)
    return cases


def count_decisions(rows, decisions, people):
    """For each race: how many rows there are, and how many get a positive decision."""
    races = people.race.loc[getattr(rows, "index", rows)].to_numpy()
    counts = pd.Series(np.ravel(decisions).astype(int)).groupby(races).agg(["size", "sum"])
    return {race: [int(size), int(total)] for race, (size, total) in counts.iterrows()}


def edit(old, new):
    """Changes the script after it has run."""
    script = Path("train.py")
    script.write_text(script.read_text().replace(old, new))


def run(case, folder):
    loans = make_loans()
    folder.mkdir(parents=True)
    loans.to_csv(folder / "loans.csv", index=False)
    for name, lines in case.pop("files").items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n".join(lines).strip() + "\n")
    os.chdir(folder)
    sys.argv, sys.path[0] = ["train.py"], str(folder)
    sys.modules.pop("config", None)
    scope = {
        "np": np,
        "pd": pd,
        "people": loans,
        "make_loans": make_loans,
        "edit": edit,
        "count_decisions": count_decisions,
    }
    exec(case.pop("before", ""), scope)  # noqa: S102
    with contextlib.redirect_stdout(io.StringIO()):
        scope |= runpy.run_path("train.py", run_name="__main__")
    exec(case.pop("after", ""), scope)  # noqa: S102
    if "truth" in case:
        case["truth"] = count_decisions(*eval(case["truth"], scope), scope["people"])
    if "numbers" in case:
        case["numbers"] = eval(case["numbers"], scope)
    return {**case, "folder": str(folder)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    fixture, root = (Path(argument).resolve() for argument in sys.argv[1:3])
    cases = read_cases(fixture)
    records = {name: run(case, root / str(at)) for at, (name, case) in enumerate(cases.items())}
    print(json.dumps(records))
