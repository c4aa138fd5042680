"""EconML's causal forest and DoubleML with random forests, on simulated studies that it saves for us."""

import sys
import warnings
from pathlib import Path

import doubleml
import numpy as np
from econml.dml import CausalForestDML
from econml.grf import CausalForest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from timing import best_time, reply, request

sys.path.append(str(Path(__file__).parents[2] / "test" / "parity" / "causal"))
from designs import parts, row_error, simulate


def whole_forest(study, trees):
    x, d, y = parts(study)
    forest = CausalForestDML(discrete_treatment=True, n_estimators=trees, random_state=0, n_jobs=1)
    ms, (effects, _) = best_time(lambda: (forest.fit(y, d, X=x).effect(x), forest.effect_interval(x)), 1)
    return ms, row_error(effects, study)


def forest_alone(study, trees):
    x, d, y = parts(study)
    forest = CausalForest(n_estimators=trees, random_state=0, n_jobs=1)
    ms, (effects, *_) = best_time(
        lambda: forest.fit(x, d - d.mean(), y - y.mean()).predict(x, interval=True), 1
    )
    return ms, row_error(effects, study)


def dml(study, trees):
    x, d, y = parts(study)
    np.random.seed(0)
    settings = {"n_estimators": trees, "min_samples_leaf": 5, "max_features": 0.5, "n_jobs": 1}
    learners = RandomForestRegressor(**settings), RandomForestClassifier(**settings)
    ms, model = best_time(doubleml.DoubleMLPLR(doubleml.DoubleMLData.from_arrays(x, y, d), *learners).fit, 1)
    return ms, abs(model.coef[0] - study.effect.mean())


warnings.simplefilter("ignore", FutureWarning)

METHODS = {"wholeForest": whole_forest, "forestAlone": forest_alone, "dml": dml}

results = []
for case in request()["cases"]:
    runs = []
    for seed, path in enumerate(case["paths"], start=100):
        study = simulate(case["design"], case["rows"], case["width"], seed)
        study.to_csv(path, index=False)
        runs.append(METHODS[case["method"]](study, case["trees"]))
    times, errors = np.transpose(runs)
    results.append({"ms": times.mean(), "error": np.sqrt(np.mean(errors**2))})
reply(results=results)
