"""Runs generated scripts, and records each model's held-out rows and scores.

Usage: generate.py FOLDER SEED COUNT. One project in four is then spoilt, as by an edit after training.
"""

import contextlib
import io
import json
import os
import re
import shutil
import sys
import warnings
from pathlib import Path

import numpy as np
from grammar import make_people, write_script
from lightgbm.basic import LightGBMError


def change_seed(script, table, random):
    return re.sub(r"(test_size=[\d.]+, random_state=)\d+", r"\g<1>17", script), table


def drop_row(script, table, random):
    return script, table.drop(random.integers(len(table) // 2))


def recode_column(script, table, random):
    return re.sub(r"(?m)^X = df\[", "df['v0'] = 3 - df['v0'] * 2\nX = df[", script), table


def run(folder, random, is_spoilt):
    family, lines = write_script(random)
    script, table = "\n".join(lines) + "\n", make_people(random, random.choice([400, 800, 2500]))
    folder.mkdir(parents=True)
    os.chdir(folder)
    table.to_csv("people.csv", index=False)
    scope = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(script, scope)  # noqa: S102
    model, held_out = scope["model"], scope["X_test"]
    scores = (
        model.predict_proba(held_out)[:, 1] if hasattr(model, "predict_proba") else model.predict(held_out)
    )
    ids = scope["df"].id.loc[scope["y_test"].index]
    spoil = [change_seed, drop_row, recode_column][random.integers(3)] if is_spoilt else None
    if spoil:
        script, table = spoil(script, table, random)
        table.to_csv("people.csv", index=False)
    Path("train.py").write_text(script)
    row_of = {person: row for row, person in enumerate(table.id)}
    return {
        "folder": str(folder),
        "family": family,
        "spoilt": spoil and spoil.__name__,
        "heldOut": sorted(
            [row_of[person], float(score), person] for person, score in zip(ids, scores) if person in row_of
        ),
    }


def main(root, seed, count):
    projects = []
    for attempt in range(10 * count):
        folder = root / str(attempt)
        np.random.seed(attempt)
        try:
            projects.append(run(folder, np.random.default_rng([seed, attempt]), len(projects) % 4 == 3))
        except (AttributeError, TypeError, ValueError, LightGBMError):
            # Not every script of the grammar runs.
            shutil.rmtree(folder)
        if len(projects) == count:
            break
    print(json.dumps(projects))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3]))
