"""Exports a model to ONNX and times Python's onnxruntime on it, with arrays ready and without ZipMap."""

from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from sklearn import ensemble, linear_model, neural_network, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from timing import best_time, reply, request

TRAINING_ROWS = 10_000
ESTIMATORS = {
    "boosting": ensemble.GradientBoostingClassifier(
        n_estimators=200, max_depth=5, max_features=4, random_state=0
    ),
    "forest": ensemble.RandomForestClassifier(100, max_depth=12, random_state=0),
    "logistic": linear_model.LogisticRegression(),
    "network": neural_network.MLPClassifier((64, 32), max_iter=10, random_state=0),
}


def people(count):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 800, (count, 12)) / 8, dtype=np.float32).add_prefix("x")
    for column in range(4):
        frame[f"c{column}"] = random.choice(list("abcdefgh"), count).astype(object)
    signal = frame.x0 - frame.x1 + frame.x2 * frame.x3 / 100 + 20 * (frame.c0 < "d")
    return frame, signal + random.normal(0, 15, count) > 30


def export(estimator, frame, label, per_column):
    # skl2onnx imports estimators that scikit-learn 1.10 no longer has.
    for name in ("PassiveAggressiveClassifier", "PassiveAggressiveRegressor"):
        setattr(linear_model, name, type(name, (), {}))
    from skl2onnx import to_onnx

    data = frame if per_column else frame.to_numpy()
    steps = make_column_transformer(
        (preprocessing.StandardScaler(), slice(0, 12)),
        (preprocessing.OneHotEncoder(handle_unknown="ignore"), [12, 13, 14, 15]),
    )
    model = (make_pipeline(steps, estimator) if per_column else estimator).fit(data, label)
    return to_onnx(model, data[:1], options={id(estimator): {"zipmap": False}}).SerializeToString()


def main(folder, kind, per_column, rows):
    frame, label = people(rows)
    frame = frame if per_column else frame.select_dtypes("number")
    stem = Path(folder) / f"{kind}-{'columns' if per_column else 'array'}"
    model, data = stem.with_suffix(".onnx"), stem.with_suffix(".csv")
    if not model.exists():
        model.write_bytes(export(ESTIMATORS[kind], frame[:TRAINING_ROWS], label[:TRAINING_ROWS], per_column))
    frame.to_csv(data, index=False)

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    load, session = best_time(lambda: onnxruntime.InferenceSession(model, options))
    feeds = (
        {name: frame[[name]].to_numpy() for name in frame}
        if per_column
        else {"X": np.ascontiguousarray(frame)}
    )
    predict, (scores,) = best_time(lambda: session.run(["probabilities"], feeds))
    reply(model=str(model), data=str(data), load=load, predict=predict, scores=scores[:, 1].tolist())


main(**request())
