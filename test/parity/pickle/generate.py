"""Writes fixtures/SUITE-VERSION.zip: saved models, and what their own library predicts.

Usage: generate.py SUITE [FOLDER], where VERSION is scikit-learn's. Run `sklearn`, `classic` and `libraries`
with ../requirements.txt. Each requirements-*.txt beside this file names the suites that are run with it.
"""

import io
import json
import os
import sys
import warnings
import zipfile
from importlib import import_module
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from fitting import VERSION
from people import CLEAN, TARGETS, flags

# The modules whose cases are models, and those whose cases are files.
SUITES = {
    "sklearn": (["estimators"], ["files"]),
    "classic": (["classic"], []),
    "libraries": (["boosters", "encoders", "regressions"], []),
    "older": (["older", "classic"], []),
}


def cell(value):
    if isinstance(value, (bool, np.bool_)):
        return str(value)
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value


def table_json(rows):
    return {str(name): [cell(value) for value in column] for name, column in pd.DataFrame(rows).items()}


def scores_of(model, rows):
    if getattr(model, "voting", None) == "hard":
        votes = model.transform(rows)
        return np.transpose([np.average(votes == at, 1, model.weights) for at in range(len(model.classes_))])
    if getattr(model, "response_method", None) == "decision_function" and hasattr(model.estimator, "kernel"):
        return model.decision_function(rows)
    method = next(name for name in ("predict_proba", "decision_function", "predict") if hasattr(model, name))
    return np.asarray(getattr(model, method)(rows), float)


def expectation(model, rows):
    if type(model).__module__ == "xgboost.core":
        rows = sys.modules["xgboost"].DMatrix(rows)
    if type(model).__module__.startswith("statsmodels") and "const" in (model.model.exog_names or []):
        rows = rows.assign(const=1.0)[model.model.exog_names]
    scores = scores_of(model, rows)
    expected = {"scores": (scores[:, 1] if scores.shape[1:] == (2,) else scores).ravel().tolist()}
    if any(hasattr(model, name) for name in ("predict_proba", "decision_function", "voting")):
        expected["labels"] = [str(label) for label in np.ravel(model.predict(rows))]
    return expected


def cases_of(modules):
    for module in modules:
        yield from import_module(module).cases()


def main(suite, folder=Path(__file__).parent / "fixtures"):
    warnings.simplefilter("ignore")
    parts, cases = {}, {}
    models, files = SUITES[suite]
    for name, model, rows in cases_of(models):
        buffer = io.BytesIO()
        joblib.dump(model, buffer)
        parts[f"{name}.joblib"] = buffer.getvalue()
        cases[f"{name}.joblib"] = {"rows": table_json(rows), **expectation(model, rows)}
    for path, contents, check in cases_of(files):
        parts.update(contents)
        if check:
            model, rows, options = check
            cases[path] = {"rows": table_json(rows), **expectation(model, rows), **options}
    parts["cases.json"] = json.dumps(cases).encode()
    if suite != "sklearn":
        targets = {name: [cell(value) for value in values] for name, values in TARGETS.items()}
        rows = {**table_json(CLEAN), **table_json(flags(CLEAN))}
        parts["training.json"] = json.dumps({"rows": rows, "targets": targets}).encode()
    path = Path(folder, "{}-{}.{}.zip".format(suite, *VERSION))
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            assert os.fsencode(sys.prefix) not in content, f"{name} holds a local path"
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
    print(f"{path.name}: {len(cases)} cases")


main(*sys.argv[1:])
