"""The ways that models get saved. Each case is a path, the files to write, and what to check, if it loads."""

import io
import pickle
import tempfile
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
from estimators import as_categories, columns, pipeline_case
from fitting import SMALL, case
from people import CLEAN, CLEAN_ROWS, GAPPY, NUMBERS, ODD_ROWS, TARGETS
from sklearn import ensemble, impute, svm
from sklearn import preprocessing as prep
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

X, ROWS, Y = CLEAN[NUMBERS], CLEAN_ROWS[NUMBERS], TARGETS["binary"]


def dumped(value, **options):
    buffer = io.BytesIO()
    joblib.dump(value, buffer, **options)
    return buffer.getvalue()


def file(path, content, model=None, rows=ROWS, **options):
    return path, {path: content}, model is not None and (model, rows, options)


def applied(model, prepare):
    """A model with the preparation that its author would run before it."""
    return SimpleNamespace(
        predict=lambda rows: model.predict(prepare(rows)),
        predict_proba=lambda rows: model.predict_proba(prepare(rows)),
    )


def encodings():
    _, model, rows = pipeline_case("", ensemble.RandomForestClassifier(**SMALL))
    for protocol in (2, 3, 4, 5):
        yield file(f"protocol-{protocol}.pkl", pickle.dumps(model, protocol), model, rows)
    for method in ("zlib", "gzip", "bz2", "xz", "lzma", "lz4")[: 6 if find_spec("lz4") else 5]:
        yield file(f"{method}.joblib", dumped(model, compress=(method, 3)), model, rows)
    if find_spec("lz4"):
        padded = dumped([np.arange(9000) % 700, model], compress="lz4")
        yield file("lz4-blocks.joblib", padded, model, rows)
    # Trees large enough to be fetched from the file one at a time.
    noise = np.random.RandomState(0).randint(0, 40, (700, 3))
    deep = ensemble.ExtraTreesClassifier(2, random_state=0).fit(noise[:, :2], noise[:, 2] % 2)
    yield file("deep.joblib", dumped(deep), deep, noise[:24, :2] + 0.5)
    yield file("deep.pkl", pickle.dumps(deep, 4), deep, noise[:24, :2] + 0.5)
    bare = LogisticRegression().fit(X.to_numpy(), TARGETS["multiclass"])
    bare.coef_ = np.asfortranarray(bare.coef_).astype(">f8")
    yield file("nameless.joblib", dumped(bare), bare, ROWS.to_numpy())
    yield file("nameless.pkl", pickle.dumps(bare, 4), bare, ROWS.to_numpy())
    integers = [0, -1, 255, 65536, -(2**31), 2**31, -(2**40) - 1, 2**53, -(2**127), True, None, "é", 1.5]
    yield file("values.pkl", pickle.dumps(integers, 2))


def bundles():
    scaler = prep.StandardScaler().fit(X)
    model = LogisticRegression().fit(scaler.transform(X), Y)
    both = applied(model, scaler.transform)
    yield file("tuple.pkl", pickle.dumps((model, scaler)), both)
    yield file("two-dumps.pkl", pickle.dumps(scaler) + pickle.dumps(model), both)
    extras = {"auc": np.float64(0.9), "sample": X.head(2), "trained": pd.Timestamp("2024-01-01")}
    yield file("dict.joblib", dumped({"meta": extras, "parts": {"clf": model, "scaler": scaler}}), both)
    yield file("scaler.joblib", dumped(scaler))
    yield file("scaled.joblib", dumped(model), both, preprocessors=["scaler.joblib"])

    shuffled = ["hours", "age", "income"]
    nameless = LogisticRegression().fit(X[shuffled].to_numpy(), Y)
    reordered = applied(nameless, lambda rows: rows[shuffled].to_numpy())
    for kind, names in (("list", shuffled), ("array", np.array(shuffled)), ("index", pd.Index(shuffled))):
        yield file(f"names-{kind}.joblib", dumped({"model": nameless, "features": names}), reordered)
    yield file("columns.pkl", pickle.dumps(shuffled))
    yield file("unnamed.pkl", pickle.dumps(nameless), reordered, preprocessors=["columns.pkl"])
    cut = SimpleNamespace(
        predict_proba=both.predict_proba,
        predict=lambda rows: np.where(both.predict_proba(rows)[:, 1] >= 0.2, "yes", "no"),
    )
    yield file("threshold.pkl", pickle.dumps({"model": model, "scaler": scaler, "threshold": 0.2}), cut)

    encoders = {name: prep.LabelEncoder().fit(CLEAN[name]) for name in ("city", "sex")}
    target = prep.LabelEncoder().fit(Y)

    def by_hand(rows):
        rows = rows.assign(**{name: encoder.transform(rows[name]) for name, encoder in encoders.items()})
        rows[NUMBERS] = scaler.transform(rows[NUMBERS])
        return rows

    coded = LogisticRegression().fit(by_hand(CLEAN), target.transform(Y))
    whole = applied(coded, by_hand)
    whole.predict = lambda rows: target.inverse_transform(coded.predict(by_hand(rows)))
    parts = {"model": coded, "encoders": encoders, "scaler": scaler, "target_encoder": target}
    yield file("by-hand.pkl", pickle.dumps(parts), whole, CLEAN_ROWS)

    imputer = impute.SimpleImputer().fit(X)
    yield file("frame.pkl", pickle.dumps(X.head(3)))
    yield file("two-models.pkl", pickle.dumps({"first": model, "second": nameless}))
    yield file("two-transformers.pkl", pickle.dumps((imputer, scaler, model)))
    yield file("wrong-width.pkl", pickle.dumps((prep.StandardScaler().fit(X[["age", "hours"]]), model)))
    yield file("stray-encoder.pkl", pickle.dumps((encoders["city"], model)))
    yield file("two-name-lists.pkl", pickle.dumps((nameless, shuffled, NUMBERS)))
    yield file("beside-pipeline.pkl", pickle.dumps((make_pipeline(imputer, model), scaler)))
    yield file("beside-function.pkl", pickle.dumps({"model": model, "prepare": np.log1p}))
    yield file(
        "beside-statistics.pkl", pickle.dumps({"model": model, "mean": X.mean(), "std": scaler.scale_})
    )
    yield file("unfitted.pkl", pickle.dumps(LogisticRegression()))
    yield file("two-targets.pkl", pickle.dumps(LinearRegression().fit(X, X[["age", "hours"]])))
    yield file("svc.pkl", pickle.dumps(svm.SVC().fit(X[:20], Y[:20])))
    yield file("knn-imputer.pkl", pickle.dumps((impute.KNNImputer().fit(X[:5]), model)))


def chains():
    if not find_spec("xgboost"):
        return
    import xgboost

    prepare = columns(sparse_threshold=1).fit(GAPPY)
    scaler = prep.MaxAbsScaler().fit(prepare.transform(GAPPY))
    steps = make_pipeline(prepare, scaler)
    model = xgboost.XGBClassifier(**SMALL).fit(steps.transform(GAPPY), TARGETS["coded"])
    yield file("prepare.joblib", dumped(prepare))
    yield file("rescale.joblib", dumped(scaler))
    saved = bytes(model.get_booster().save_raw("json"))
    order = ["prepare.joblib", "rescale.joblib"]
    yield file("chained.json", saved, applied(model, steps.transform), ODD_ROWS, preprocessors=order)


def linear_graph(model):
    from onnx import TensorProto, helper

    weights = {"coefficients": model.coef_.tolist(), "intercepts": [float(model.intercept_)]}
    node = helper.make_node("LinearRegressor", ["rows"], ["value"], domain="ai.onnx.ml", **weights)
    rows, value = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, width])
        for name, width in (("rows", len(model.coef_)), ("value", 1))
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    return helper.make_model(
        helper.make_graph([node], "linear", [rows], [value]), opset_imports=opsets, ir_version=8
    )


def mlflow_folders():
    if not find_spec("mlflow"):
        return
    import cloudpickle
    import lightgbm
    import mlflow
    import skops.io
    import xgboost

    def folder(name, flavor, model, rows, original=None, **options):
        with tempfile.TemporaryDirectory() as parent:
            path = Path(parent, name)
            flavor.save_model(model, path, pip_requirements=[], **options)
            kept = [path / "MLmodel", *path.glob("model.*")]
            return (
                name,
                {f"{name}/{part.name}": part.read_bytes() for part in kept},
                (original or model, rows, {}),
            )

    def trusting(model):
        return {"skops_trusted_types": skops.io.get_untrusted_types(data=skops.io.dumps(model))}

    _, model, rows = pipeline_case("", ensemble.RandomForestClassifier(**SMALL))
    yield folder("mlflow-skops", mlflow.sklearn, model, rows, **trusting(model))
    yield folder("mlflow-cloudpickle", mlflow.sklearn, model, rows, serialization_format="cloudpickle")
    _, model, rows = case("", xgboost.XGBClassifier(**SMALL), "coded")
    yield folder("mlflow-xgboost", mlflow.xgboost, model, rows)
    _, model, rows = case("", lightgbm.LGBMClassifier(verbose=-1, **SMALL))
    yield folder("mlflow-lightgbm", mlflow.lightgbm, model, rows, **trusting(model))
    yield folder("mlflow-lightgbm-booster", mlflow.lightgbm, model.booster_, rows)
    _, model, rows = case("", LinearRegression(), "regression")
    signature = mlflow.models.infer_signature(rows)
    yield folder("mlflow-onnx", mlflow.onnx, linear_graph(model), rows, model, signature=signature)
    shuffled = ROWS[["hours", "age", "income"]]
    nameless = LogisticRegression().fit(X[shuffled.columns].to_numpy(), Y)
    yield folder(
        "mlflow-signature",
        mlflow.sklearn,
        nameless,
        shuffled,
        signature=mlflow.models.infer_signature(shuffled),
    )

    boosted = ensemble.HistGradientBoostingClassifier(max_iter=3, max_bins=16)
    _, model, rows = case("", boosted, train=as_categories(GAPPY), rows=as_categories(ODD_ROWS))
    yield file("hist.skops", skops.io.dumps(model), model, rows)
    _, model, rows = pipeline_case("", ensemble.GradientBoostingRegressor(**SMALL), "regression")
    yield file("boosting.skops", skops.io.dumps(model), model, rows)

    # A class without methods, since a function's code would carry this file's path.
    custom = type("Doubler", (), {"__module__": "__main__"})
    yield file("custom.pkl", cloudpickle.dumps(make_pipeline(custom(), nameless)))


def cases():
    for group in (encodings, bundles, chains, mlflow_folders):
        yield from group()
