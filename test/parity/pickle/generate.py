"""Writes fixtures/sklearn-<version>.zip: saved models, and what their own library predicts.

Run it with ../requirements.txt, and again with each requirements-*.txt beside it.
"""

import io
import json
import os
import sys
import warnings
import zipfile
from pathlib import Path

import estimators
import files
import joblib
import numpy as np
import pandas as pd
import sklearn
from estimators import VERSION


def cell(value):
    if isinstance(value, (bool, np.bool_)):
        return str(value)
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value


def table_json(rows):
    return {str(name): [cell(value) for value in column] for name, column in pd.DataFrame(rows).items()}


def expectation(model, rows):
    if type(model).__module__ == "xgboost.core":
        rows = sys.modules["xgboost"].DMatrix(rows)
    method = next(name for name in ("predict_proba", "decision_function", "predict") if hasattr(model, name))
    scores = np.asarray(getattr(model, method)(rows), float)
    expected = {"scores": (scores[:, 1] if scores.shape[1:] == (2,) else scores).ravel().tolist()}
    if method != "predict":
        expected["labels"] = [str(label) for label in model.predict(rows)]
    return expected


def main(folder):
    warnings.simplefilter("ignore")
    parts, cases = {}, {}
    for name, model, rows in estimators.cases():
        buffer = io.BytesIO()
        joblib.dump(model, buffer)
        parts[f"{name}.joblib"] = buffer.getvalue()
        cases[f"{name}.joblib"] = {"rows": table_json(rows), **expectation(model, rows)}
    for path, contents, check in files.cases():
        parts.update(contents)
        if check:
            model, rows, options = check
            cases[path] = {"rows": table_json(rows), **expectation(model, rows), **options}
    parts["cases.json"] = json.dumps(cases).encode()
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / "sklearn-{}.{}.zip".format(*VERSION), "w") as archive:
        for name, content in parts.items():
            assert os.fsencode(sys.prefix) not in content, f"{name} holds a local path"
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
    print(f"scikit-learn {sklearn.__version__}: {len(cases)} cases")


main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "fixtures")
