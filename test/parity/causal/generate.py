"""Writes the expected values from DoubleML and EconML. Needs requirements.txt beside this file."""

import json
from pathlib import Path

import doubleml
import econml
import numpy as np
from designs import parts, row_error, simulate
from econml.dml import CausalForestDML
from sklearn.linear_model import LinearRegression, LogisticRegression

FIXTURES = Path(__file__).parent / "fixtures"


def fitted(model):
    model.fit()
    return {
        "value": model.coef[0],
        "standardError": model.se[0],
        "predictions": {name: values[:, 0, 0].tolist() for name, values in model.predictions.items()},
    }


def double_ml():
    np.random.seed(0)
    x, d, y = parts(simulate("step", 200, 5, 0))
    amount = x[:, 2] + np.random.normal(size=len(d))
    data = doubleml.DoubleMLData.from_arrays(x, y, d)
    plr = doubleml.DoubleMLPLR(data, LinearRegression(), LogisticRegression())
    results = {"d": d.tolist(), "y": y.tolist(), "amount": amount.tolist(), "binary": fitted(plr)}
    results["robustnessValue"] = plr.sensitivity_analysis().sensitivity_params["rv"][0]
    by_amount = doubleml.DoubleMLData.from_arrays(x, y, amount)
    results["continuous"] = fitted(doubleml.DoubleMLPLR(by_amount, LinearRegression(), LinearRegression()))
    for key, score in [("ate", "ATE"), ("att", "ATTE")]:
        results[key] = fitted(
            doubleml.DoubleMLIRM(data, LinearRegression(), LogisticRegression(), score=score)
        )
    return {"version": doubleml.__version__, **results}


def forest_errors():
    errors = {}
    for name in ["hard_nuisance", "trial", "step"]:
        study = simulate(name, 1500, 6, 1)
        study.to_csv(FIXTURES / f"{name}.csv", index=False)
        x, d, y = parts(study)
        forest = CausalForestDML(discrete_treatment=True, n_estimators=160, random_state=0, n_jobs=1)
        errors[name] = row_error(forest.fit(y, d, X=x).effect(x), study)
    return {"version": econml.__version__, "errors": errors}


(FIXTURES / "doubleml.json").write_text(json.dumps(double_ml()))
(FIXTURES / "econml.json").write_text(json.dumps(forest_errors()))
