"""Saves models that only Python can run into the folder given, with what they predict."""

import json
import os
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OneVsOneClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC


class Engineer(TransformerMixin, BaseEstimator):
    """Like most hand-written steps, it records no columns. It also prints."""

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        print("transforming", end="")
        os.write(1, b"from native code\n")
        if X.age.max() > 900:
            os._exit(7)
        return pd.DataFrame({"ratio": X.income / X.age, "parisian": (X.city == "Paris") & X.member})


def main(folder):
    sys.path.append(str(Path(__file__).parents[2] / "parity" / "pickle"))
    import bridged_models
    from people import CLEAN, CLEAN_ROWS, NUMBERS, TARGETS

    X, rows, y = CLEAN[NUMBERS], CLEAN_ROWS[NUMBERS], TARGETS["binary"]
    cases = {}

    def record(name, model, rows, method):
        scores = getattr(model, method)(rows)
        cases[name] = {"scores": (scores[:, 1] if scores.shape[1:] == (2,) else scores).ravel().tolist()}
        if method != "predict":
            cases[name]["labels"] = [str(label) for label in model.predict(rows)]

    def save(name, model, rows, method="predict_proba", saved=None):
        joblib.dump(saved or model, folder / name, compress=name.endswith(".gz"))
        record(name, model, rows, method)

    columns = make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), ["city"]))
    save(
        "margins.gz",
        make_pipeline(columns, OneVsOneClassifier(SVC())).fit(CLEAN, y),
        CLEAN_ROWS,
        "decision_function",
    )
    save("kernel.pkl", KernelRidge().fit(X, TARGETS["regression"]), rows, "predict")
    save("quadratic.pkl", QuadraticDiscriminantAnalysis().fit(X, TARGETS["multiclass"]), rows)
    save("cut.pkl", FixedThresholdClassifier(QuadraticDiscriminantAnalysis(), threshold=0.2).fit(X, y), rows)
    scaled = make_pipeline(StandardScaler(), QuadraticDiscriminantAnalysis()).fit(X, y)
    save("bundle.pkl", scaled, rows, saved={"note": "v1", "parts": (scaled[0], scaled[1])})
    custom = make_pipeline(bridged_models.Engineer(), LogisticRegression()).fit(CLEAN, y)
    save("custom.pkl", custom, CLEAN_ROWS)
    save("after-custom.pkl", custom, CLEAN_ROWS, saved=custom[1])
    joblib.dump(custom[0], folder / "engineer.pkl")
    joblib.dump(make_pipeline(Engineer(), custom[1]), folder / "from-script.pkl")

    from catboost import CatBoostClassifier

    # Features made from text are left to Python.
    words = {
        "dictionaries": [{"dictionary_id": "Word", "occurrence_lower_bound": "1"}],
        "feature_calcers": ["BoW"],
    }
    boosted = CatBoostClassifier(
        iterations=5,
        verbose=0,
        allow_writing_files=False,
        cat_features=["grade"],
        text_features=["city"],
        **words,
    )
    features = [*NUMBERS, "city", "grade"]
    save("catboost.pkl", boosted.fit(CLEAN[features], y), CLEAN_ROWS[features])
    boosted.save_model(str(folder / "catboost.cbm"))
    cases["catboost.cbm"] = cases["catboost.pkl"]

    table = CLEAN_ROWS.assign(member=np.where(CLEAN_ROWS.member, "True", "False")).to_dict("list")
    (folder / "cases.json").write_text(json.dumps({"rows": table, "cases": cases}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
