"""The SHAP benchmark's data sets and models. Each is made once and kept in the cache folder."""

import pickle
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import onnx
import pandas as pd
import xgboost
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from timing import reply, request

MOST_TRAINING_ROWS = 40_000


def public(path, label):
    table = pd.read_csv(path)
    coded = table.apply(
        lambda column: column if column.dtype.kind in "if" else column.factorize(sort=True)[0]
    )
    return coded.drop(columns=label).to_numpy(float), coded[label].to_numpy()


def synthetic(rows, columns, classes=2, missing=0.0, categories=0):
    """Normal columns, the first few cut into 12 categories, under a signal with interactions."""
    random = np.random.default_rng(columns)
    x = random.normal(size=(rows, columns))
    effects = random.normal(size=columns) / np.sqrt(1 + np.arange(columns))
    signal = x @ effects + x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) * x[:, 3] + random.normal(size=rows)
    x[:, :categories] = np.floor(x[:, :categories] * 3) * 5 % 12
    x[random.random(x.shape) < missing] = np.nan
    cuts = np.quantile(signal, np.arange(1, classes) / classes)
    return x, np.digitize(signal, cuts) if classes else signal


def xgb(trees, depth):
    return xgboost.XGBClassifier(n_estimators=trees, max_depth=depth, learning_rate=0.1, n_jobs=1)


def lgb(trees, leaves):
    return lightgbm.LGBMClassifier(n_estimators=trees, num_leaves=leaves, n_jobs=1, verbose=-1)


def network():
    return make_pipeline(StandardScaler(), MLPClassifier((64, 32), max_iter=15, random_state=0))


def recipe(name, source):
    """The rows, the labels, the estimator and its fit parameters."""
    match name:
        case "adult":
            return *public(source, "income"), xgb(100, 6), {}
        case "deep-boosting":
            return *synthetic(10_000, 50), xgb(200, 8), {}
        case "many-trees":
            return *synthetic(20_000, 20), xgb(1000, 3), {}
        case "million":
            return *synthetic(1_000_000, 10), xgb(10, 5), {}
        case "wide":
            return *synthetic(5000, 500, missing=0.1), lgb(100, 31), {}
        case "adult-forest":
            return *public(source, "income"), RandomForestClassifier(3, random_state=0), {}
        case "adult-one-hot":
            encoder = make_column_transformer(
                (OneHotEncoder(), [1, 3, 5, 6, 7, 8, 13]), remainder="passthrough", sparse_threshold=0
            )
            return *public(source, "income"), make_pipeline(encoder, xgb(100, 4)), {}
        case "adult-network":
            return *public(source, "income"), network(), {}
        case "multiclass":
            return *synthetic(20_000, 25, 4, 0.05, 5), lgb(60, 63), {"categorical_feature": list(range(5))}
        case "pension":
            return *public(source, "e401"), lgb(300, 15), {}
        case "extra-trees":
            return *synthetic(3000, 40, 0), ExtraTreesRegressor(5, random_state=0), {}
        case "wide-network":
            return *synthetic(10_000, 16), network(), {}
    raise ValueError(name)


def network_graph(scaler, perceptron):
    """The fitted network as a deep-learning library would export it: one input, one probability."""
    weights = {"mean": scaler.mean_, "scale": scaler.scale_}
    nodes = [make_node("Sub", ["x", "mean"], ["centred"]), make_node("Div", ["centred", "scale"], ["h0"])]
    depth = len(perceptron.coefs_)
    for i, (slopes, intercepts) in enumerate(zip(perceptron.coefs_, perceptron.intercepts_, strict=True)):
        weights |= {f"w{i}": slopes, f"b{i}": intercepts}
        nodes.append(make_node("Gemm", [f"h{i}", f"w{i}", f"b{i}"], [f"z{i}"]))
        nodes.append(make_node("Relu" if i + 1 < depth else "Sigmoid", [f"z{i}"], [f"h{i + 1}"]))
    graph = make_graph(
        nodes,
        "network",
        [make_tensor_value_info("x", onnx.TensorProto.FLOAT, [None, scaler.n_features_in_])],
        [make_tensor_value_info(f"h{depth}", onnx.TensorProto.FLOAT, [None, 1])],
        [onnx.numpy_helper.from_array(array.astype(np.float32), name) for name, array in weights.items()],
    )
    return make_model(graph, opset_imports=[make_opsetid("", 17)], ir_version=8)


def save_model(model, folder):
    """Writes the file that Evenhand reads, and returns its name."""
    if isinstance(model, xgboost.XGBModel):
        model.save_model(folder / "model.json")
        return "model.json"
    if isinstance(model, lightgbm.LGBMModel):
        model.booster_.save_model(folder / "model.txt")
        return "model.txt"
    if not (isinstance(model, Pipeline) and isinstance(model[-1], MLPClassifier)):
        return "model.pkl"
    onnx.save(network_graph(*model), folder / "model.onnx")
    return "model.onnx"


def load_case(folder):
    """The fitted estimator and its rows."""
    model = pickle.loads((Path(folder) / "model.pkl").read_bytes())
    columns = np.fromfile(Path(folder) / "columns.f64").reshape(model.n_features_in_, -1)
    return model, np.ascontiguousarray(columns.T)


def main(name, folder, source=None):
    folder = Path(folder)
    x, y, model, parameters = recipe(name, source)
    # Values that float32 holds exactly read alike in every library.
    x = x.astype(np.float32).astype(float)
    model.fit(x[:MOST_TRAINING_ROWS], y[:MOST_TRAINING_ROWS], **parameters)
    x.T.tofile(folder / "columns.f64")
    (folder / "model.pkl").write_bytes(pickle.dumps(model))
    reply(modelFile=save_model(model, folder), rowCount=len(x))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    main(**request())
