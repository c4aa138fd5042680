"""Writes fixtures/onnx from the usual exporters and from hand-built graphs. onnxruntime gives the scores.

Run it with scikit-learn 1.9.1: skl2onnx does not import with 1.10.
"""

import lightgbm as lgb
import numpy as np
import onnx
import onnxmltools
import onnxruntime
import xgboost as xgb
from cases import BINARY, CLASSES, NUMERIC, POSITIVE, SIGNAL, TRAIN, Cases, probe_rows
from catboost import CatBoostClassifier, CatBoostRegressor
from onnx import TensorProto, helper, numpy_helper
from onnxmltools.convert.common.data_types import FloatTensorType as BoosterInput
from scipy.special import expit, softmax
from skl2onnx import to_onnx
from sklearn import ensemble, linear_model, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

cases = Cases("onnx")
TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(int64)": np.int64,
    "tensor(string)": object,
}


def run(path, rows, columns):
    session = onnxruntime.InferenceSession(path)
    ports = session.get_inputs()
    parts = [columns] if len(ports) == 1 else [[column] for column in columns]
    feeds = {port.name: rows[part].to_numpy().astype(TYPES[port.type]) for port, part in zip(ports, parts)}
    if ports[0].shape[0] == 1:
        return [
            np.concatenate([session.run(None, {ports[0].name: row[None]})[0] for row in feeds[ports[0].name]])
        ]
    return session.run(None, feeds)


def scores_of(outputs):
    return [list(row.values()) for row in outputs[-1]] if isinstance(outputs[-1], list) else outputs[-1]


def thresholds_of(model):
    for node in (node for node in model.graph.node if node.op_type != "TreeEnsemble"):
        values = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        tests = zip(*(values.get(f"nodes_{name}", []) for name in ("featureids", "values", "modes")))
        yield from (
            (NUMERIC[column], value) for column, value, mode in tests if mode != b"LEAF" and column < 3
        )


def case(name, model, columns=NUMERIC, gaps=False, read=scores_of, saving=None, **facts):
    path = cases.folder / f"{name}.onnx"
    model.graph.name = name
    unnamed = len(model.graph.input) == 1
    rows = probe_rows(thresholds_of(model) if unnamed else (), gaps)
    onnx.save(model, path, **(saving or {}))
    scores = None if "refusal" in facts else read(run(path, rows, columns))
    cases.add(path.name, rows, scores, **({"features": columns} if unnamed else {}), **facts)


def from_array(estimator, target, kind=np.float32, **options):
    matrix = TRAIN[NUMERIC].fillna(0).to_numpy(kind)
    return to_onnx(estimator.fit(matrix, target), matrix[:1], **options)


def from_frame(estimator, target, scaler=preprocessing.StandardScaler, encoder=None):
    frame = TRAIN.astype(dict.fromkeys(NUMERIC, np.float32))
    steps = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), scaler()), [0, 1, 2]),
        (encoder or preprocessing.OneHotEncoder(handle_unknown="ignore"), [3, 4]),
    )
    return to_onnx(make_pipeline(steps, estimator).fit(frame, target), frame[:1])


def scikit_learn_cases():
    frame = {"columns": list(TRAIN), "gaps": True}
    small = {"n_estimators": 3, "max_depth": 3, "random_state": 0}
    words = np.where(BINARY, "yes", "no")
    logistic, forest = linear_model.LogisticRegression, ensemble.RandomForestClassifier
    dropping = preprocessing.OneHotEncoder(drop="first", handle_unknown="ignore")
    ordinal = preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    case(
        "logistic-pipeline",
        from_frame(logistic(), words),
        **frame,
        task="binary",
        classes=["no", "yes"],
        shap=True,
    )
    case(
        "logistic-multiclass",
        from_frame(logistic(), CLASSES, preprocessing.MinMaxScaler, dropping),
        **frame,
        task="multiclass",
    )
    case("forest-pipeline", from_frame(forest(**small), BINARY), **frame, shap=True)
    case(
        "boosting-ordinal",
        from_frame(ensemble.GradientBoostingClassifier(**small), BINARY, preprocessing.RobustScaler, ordinal),
        **frame,
    )
    case("ridge-pipeline", from_frame(linear_model.Ridge(), SIGNAL), **frame, task="regression")
    case(
        "gradient-descent",
        from_frame(linear_model.SGDClassifier("log_loss", random_state=0), BINARY),
        **frame,
    )
    filling = make_pipeline(
        SimpleImputer(missing_values="?", strategy="most_frequent"),
        preprocessing.OneHotEncoder(handle_unknown="ignore"),
    )
    steps = make_column_transformer((filling, ["city"]), ("passthrough", ["age"]))
    two = TRAIN[["age", "city"]].astype({"age": np.float32})
    case(
        "text-imputer",
        to_onnx(make_pipeline(steps, forest(**small)).fit(two, BINARY), two[:1]),
        list(two),
        shap=True,
    )
    network = MLPClassifier((4,), solver="lbfgs", alpha=3, random_state=0)
    case("network-pipeline", from_frame(network, words), **frame, blackBox=True, classes=["no", "yes"])
    case("forest-multiclass", from_array(forest(**small), CLASSES, options={"zipmap": False}), shap=True)
    case("forest-regression", from_array(ensemble.ExtraTreesRegressor(**small), SIGNAL), gaps=True)
    case("boosting-multiclass", from_array(ensemble.GradientBoostingClassifier(**small), CLASSES))
    case("linear-double", from_array(linear_model.LinearRegression(), SIGNAL, np.float64))
    case("linear-svc", from_array(LinearSVC(), BINARY), read=lambda outputs: outputs[0], task="binary")
    case("svc", from_array(SVC(), CLASSES), read=lambda outputs: np.eye(3)[outputs[0]], blackBox=True)
    polynomial = make_pipeline(preprocessing.PolynomialFeatures(), linear_model.Ridge())
    case("interactions", from_array(polynomial, SIGNAL), blackBox=True)
    case("two-targets", from_array(linear_model.Ridge(), np.c_[SIGNAL, POSITIVE]), refusal="several targets")
    case("logistic", from_array(logistic(), BINARY))
    cases.add("logistic.onnx", probe_rows(), features=NUMERIC, refusal="missing values")
    strict = from_frame(logistic(), BINARY, encoder=preprocessing.OneHotEncoder())
    case("strict-encoder", strict, **frame, refusal="[Uu]n(seen|known) [Cc]ategory")


def booster_cases():
    columns = [*NUMERIC, "plan"]
    matrix = TRAIN[columns].to_numpy(np.float32)
    shape = {"initial_types": [("input", BoosterInput([None, 4]))]}
    small = {"n_estimators": 3, "max_depth": 3}
    for name, model in [
        ("xgboost", xgb.XGBClassifier(**small).fit(matrix, BINARY)),
        ("xgboost-multiclass", xgb.XGBClassifier(**small).fit(matrix, CLASSES)),
        ("xgboost-poisson", xgb.XGBRegressor(**small, objective="count:poisson").fit(matrix, POSITIVE)),
    ]:
        case(name, onnxmltools.convert_xgboost(model, **shape), columns, gaps=True)
    small |= {"verbose": -1, "min_data_per_group": 5}
    bagged = {"boosting_type": "rf", "subsample_freq": 1, "subsample": 0.6}
    for name, model in [
        ("lightgbm", lgb.LGBMClassifier(**small).fit(matrix, BINARY)),
        ("lightgbm-categorical", lgb.LGBMClassifier(**small).fit(matrix, BINARY, categorical_feature=[0, 3])),
        ("lightgbm-forest", lgb.LGBMRegressor(**small, **bagged).fit(matrix, SIGNAL)),
    ]:
        case(name, onnxmltools.convert_lightgbm(model, **shape), columns, gaps=True)
    quiet = {"iterations": 3, "depth": 2, "verbose": 0, "allow_writing_files": False}
    for name, model in [
        ("catboost", CatBoostClassifier(**quiet).fit(matrix, BINARY)),
        ("catboost-multiclass", CatBoostClassifier(**quiet).fit(matrix, CLASSES)),
        ("catboost-regression", CatBoostRegressor(**quiet).fit(matrix, SIGNAL)),
    ]:
        path = cases.folder / f"{name}.onnx"
        model.save_model(str(path), format="onnx")
        case(name, onnx.load(path), columns, gaps=True)


def graph(nodes, outputs, weights=None, batch=None, ml_opset=3):
    tensors = [numpy_helper.from_array(np.float32(value), name) for name, value in (weights or {}).items()]
    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, [batch, 3])]
    kinds = {name: TensorProto.INT64 if name == "label" else TensorProto.FLOAT for name in outputs}
    values = [helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items()]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", ml_opset)]
    return helper.make_model(
        helper.make_graph(nodes, "", inputs, values, tensors), opset_imports=opsets, ir_version=10
    )


def network(width, last, output="output", hidden="Tanh", batch=None):
    random = np.random.default_rng(0)
    weights = {
        "a": random.normal(0, 0.02, (3, 3)),
        "b": random.normal(0, 1, (width, 3)),
        "c": random.normal(0, 1, width),
    }
    nodes = [
        helper.make_node("Gemm", ["x", "a"], ["sums"], transB=1),
        helper.make_node(hidden, ["sums"], ["hidden"]),
        helper.make_node("Gemm", ["hidden", "b", "c"], ["margins"], transB=1),
        helper.make_node(last, ["margins"], [output]),
    ]
    return graph(nodes, [output], weights, batch)


def network_cases():
    box = {"blackBox": True}
    case("sigmoid", network(1, "Sigmoid"), **box, task="binary")
    case("one-at-a-time", network(3, "Softmax", batch=1), **box, task="multiclass")
    case("log-softmax", network(3, "LogSoftmax"), **box, read=lambda outputs: np.exp(outputs[0]))
    case(
        "logit",
        network(1, "Identity", "logits"),
        **box,
        read=lambda outputs: expit(outputs[0]),
        task="binary",
    )
    case(
        "logits",
        network(2, "Identity", "logits"),
        **box,
        read=lambda outputs: softmax(outputs[0], 1),
        task="binary",
    )
    case("bare-value", network(1, "Identity"), **box, task="regression")
    case("bare-values", network(2, "Identity"), refusal="not class probabilities")
    case("multilabel", network(3, "Sigmoid"), refusal="not class probabilities")
    external = {"save_as_external_data": True, "location": "external.data", "size_threshold": 0}
    case("external", network(1, "Sigmoid"), **box, saving=external)
    layer = [
        helper.make_node("Gemm", ["x", "a"], ["margin"]),
        helper.make_node("Sigmoid", ["margin"], ["output"]),
    ]
    # The axis makes this softmax run across rows, which lifting does not expect.
    across = [
        helper.make_node("Gemm", ["x", "a"], ["margin"]),
        helper.make_node("Softmax", ["margin"], ["output"], axis=0),
    ]
    case("lifted-wrongly", graph(across, ["output"], {"a": [[0.02], [-0.03], [1]]}, batch=1), **box)
    case("one-layer", graph(layer, ["output"], {"a": [[0.02], [-0.03], [1]]}), task="binary")


def stump(mode, weights, transform, missing_is_true=0):
    node = helper.make_node(
        "TreeEnsembleClassifier", ["x"], ["label", "probabilities"], domain="ai.onnx.ml",
        nodes_treeids=[0, 0, 0], nodes_nodeids=[0, 1, 2], nodes_featureids=[0, 0, 0], nodes_values=[40.0, 0.0, 0.0],
        nodes_modes=[mode, "LEAF", "LEAF"], nodes_truenodeids=[1, 0, 0], nodes_falsenodeids=[2, 0, 0],
        nodes_missing_value_tracks_true=[missing_is_true, 0, 0], class_treeids=[0, 0], class_nodeids=[1, 2],
        class_ids=[0, 0], class_weights=weights, classlabels_int64s=[0, 1], post_transform=transform,
    )  # fmt: skip
    return graph([node], ["label", "probabilities"])


def tree_cases():
    for mode in ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"]:
        for missing in (0, 1):
            case(
                f"{mode.lower()}-{missing}",
                stump(f"BRANCH_{mode}", [-1.0, 2.0], "LOGISTIC", missing),
                gaps=True,
            )
    case("positive-weights", stump("BRANCH_LEQ", [0.2, 0.7], "LOGISTIC"))
    case("signed-scores", stump("BRANCH_LEQ", [-1.0, 2.0], "NONE"), read=lambda outputs: outputs[0])

    def tensor(values, kind=np.float32):
        return numpy_helper.from_array(np.array(values, kind))

    node = helper.make_node(
        "TreeEnsemble", ["x"], ["output"], domain="ai.onnx.ml", n_targets=1, aggregate_function=0, tree_roots=[0, 2],
        nodes_featureids=[1, 0, 2], nodes_modes=tensor([0, 6, 3], np.uint8), nodes_splits=tensor([20, 0, 0.1]),
        nodes_truenodeids=[1, 0, 3], nodes_trueleafs=[0, 1, 1], nodes_falsenodeids=[2, 1, 4], nodes_falseleafs=[1, 1, 1],
        membership_values=tensor([*range(20, 60, 2), np.nan]), nodes_missing_value_tracks_true=[1, 0, 1],
        leaf_targetids=[0] * 5, leaf_weights=tensor([1, 2, 4, 8, 16]),
    )  # fmt: skip
    case("opset-5", graph([node], ["output"], ml_opset=5), gaps=True)


scikit_learn_cases()
booster_cases()
network_cases()
tree_cases()
cases.save()
