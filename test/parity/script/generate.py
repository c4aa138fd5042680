"""Runs each script in fixtures/scripts and records what really reaches every fit.

A raw column reaches a fit when shuffling it changes what the final estimator is given.
"""

import contextlib
import io
import json
import os
import re
import runpy
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from people import make_people, shuffled, write_files
from recorder import Recorder

FIXTURES = Path(__file__).resolve().parent / "fixtures"
MODEL_FILE = re.compile(r"\.(joblib|pkl|json|ubj|txt|cbm|onnx)$")


def run(script, people, recorder):
    """The fits that one run makes, by line, and the model files that it writes."""
    with tempfile.TemporaryDirectory() as folder:
        folder = Path(folder)
        shutil.copytree(FIXTURES / "modules", folder, dirs_exist_ok=True)
        (folder / "models").mkdir()
        source = script.read_text(encoding="utf-8")
        write_files(people, folder / "data", source + (folder / "config.py").read_text())
        source = re.sub(r"(?m)^%time ", "", source)
        source = re.sub(r"(?m)^[%!].*", "", source)
        path = str(folder / script.name)
        Path(path).write_text(source, encoding="utf-8")
        os.chdir(folder)
        sys.argv = [path]
        sys.path[0] = str(folder)
        for name in ("config", "helpers", "helpers.features"):
            sys.modules.pop(name, None)
        np.random.seed(0)
        recorder.start(path)
        with contextlib.redirect_stdout(io.StringIO()):
            runpy.run_path(path, run_name="__main__")
        os.chdir(FIXTURES)
        files = [file.relative_to(folder).as_posix() for file in folder.rglob("*")]
        return recorder.fits, sorted(filter(MODEL_FILE.search, files))


def summary(matrix):
    """The first rows and a sum that depends on the order of all of them."""

    def cell(value):
        if isinstance(value, str):
            return value
        return None if pd.isna(value) else float(f"{float(value):.9g}")

    rows = [[cell(value) for value in row] for row in matrix]
    weights = [[len(c) if isinstance(c, str) else (c or 0) for c in row] for row in rows]
    sums = np.arange(1, len(rows) + 1) @ np.array(weights, dtype=float)
    return {"count": len(rows), "head": rows[:4], "sums": [cell(total) for total in sums]}


def record(script, people, recorder):
    recorder.forget_splits()
    fits, saved = run(script, people, recorder)
    held_out = recorder.held_out(people)
    features = {line: [] for line in fits}
    labels = {line: [] for line in fits}
    for name in people.columns:
        changed, _ = run(script, shuffled(people, name), recorder)
        for line, fit in fits.items():
            assert len(changed[line]["label"]) == len(fit["label"]), f"shuffling {name} changed the rows"
            for found, part in ((features, "reached"), (labels, "label")):
                if str(changed[line][part]) != str(fit[part]):
                    found[line].append(name)
    described = [
        {
            "line": line,
            "features": sorted(features[line]),
            "label": labels[line],
            "names": fit["names"],
            "handed": summary(fit["handed"]),
            "target": summary(fit["label"]),
        }
        for line, fit in sorted(fits.items())
    ]
    return {"fits": described, "heldOut": held_out, "saved": saved}


def main():
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    people, recorder = make_people(), Recorder()
    write_files(people, FIXTURES / "data")
    output = FIXTURES / "expected.json"
    patterns = sys.argv[1:]
    records = json.loads(output.read_text()) if patterns else {}
    for script in sorted(
        file for pattern in patterns or ["*"] for file in (FIXTURES / "scripts").glob(pattern)
    ):
        print(script.name, file=sys.stderr)
        records[script.name] = record(script, people, recorder)
    lines = [f"{json.dumps(name)}: {json.dumps(records[name])}" for name in sorted(records)]
    output.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
