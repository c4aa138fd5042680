"""Runs scripts unwatched, each in its folder, and gives Fairlearn's rates by gender on their own decisions.

A script's last line says which people those are about, and where the decisions are.
"""

import contextlib
import io
import json
import os
import sys

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, count, false_positive_rate, selection_rate, true_positive_rate

METRICS = {"n": count, "selectionRate": selection_rate, "tpr": true_positive_rate, "fpr": false_positive_rate}

results = []
for path in sys.argv[1:]:
    os.chdir(os.path.dirname(path))
    with open(path) as file:
        source = file.read()
    scope = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile(source, path, "exec"), scope)  # noqa: S102
    scope["people"] = pd.read_csv("applicants.csv")
    people, decided = eval(source.rpartition("# truth:")[2].strip(), scope)
    decided = np.asarray(decided).astype(int).ravel()
    frame = MetricFrame(
        metrics=METRICS, y_true=people.hired, y_pred=decided, sensitive_features=people.gender
    )
    results.append({"output": output.getvalue(), "groups": frame.by_group.to_dict("index")})
print(json.dumps(results))
