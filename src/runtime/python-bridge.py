"""What the user's Python, 3.8 or later, runs.

It answers each line of JSON on standard input with one marked line on standard output.
python-bridge.ts holds the other side of each message.
"""

from __future__ import annotations

import os
import sys

# Before any other import: neither the workspace nor this file's folder may shadow a library.
OWN_FOLDER = os.path.dirname(os.path.realpath(__file__))
sys.path = [folder for folder in sys.path if folder and os.path.realpath(folder) != OWN_FOLDER]

import base64
import json
import queue
import threading
import traceback
from typing import TYPE_CHECKING, Any, BinaryIO, Callable

if TYPE_CHECKING:
    import numpy as np  # noqa: TC004 (Session.load imports it for use)
    import pandas
    from numpy.typing import ArrayLike

    Message = dict[str, Any]
    Intervals = dict[str, pandas.Interval]
    Rows = np.ndarray | pandas.DataFrame
    # The classes, how a binary model decides, and the function that scores rows.
    Scorer = tuple[list[Any], Message, Callable[[Rows], ArrayLike]]

REPLY_MARK = "evenhand-reply "


class Called:
    """A model that is only called, so that its results alone tell what it is."""

    def __init__(self, name: str, call: Callable[[Any], Any], sample: Rows) -> None:
        self.name, self.predict, self.sample = name, call, sample
        self.n_features_in_ = sample.shape[1]
        if hasattr(sample, "columns"):
            self.feature_names_in_ = list(sample.columns)

    def results(self, rows: Rows) -> np.ndarray:
        results = np.asarray(self.predict(rows))
        if results.ndim == 0 or len(results) != len(rows):
            raise ValueError(
                f"{self.name} must give one result for each of the {len(rows)} rows that it is handed."
            )
        return results.reshape(len(rows), -1)

    def scorer(self) -> Scorer:
        tried = self.results(self.sample)
        if isinstance(tried.flat[0], str):
            classes = np.unique(tried)
            return classes.tolist(), {}, lambda rows: self.chosen(rows, classes)
        tried, rule = tried.astype(float), {"givesScoresOnly": True}
        if tried.shape[1] == 1:
            return [0, 1] if np.all((tried >= 0) & (tried <= 1)) else [], rule, self.results
        are_shares = np.allclose(tried.sum(1), 1, atol=1e-4)
        return list(range(tried.shape[1])), rule, self.results if are_shares else self.softmax

    def chosen(self, rows: Rows, classes: np.ndarray) -> np.ndarray:
        matches = self.results(rows) == classes
        if len(classes) < 2 or not matches.any(1).all():
            raise ValueError(f"{self.name} gives a class too rarely for it to be known. Have it give scores.")
        return matches

    def softmax(self, rows: Rows) -> np.ndarray:
        logits = self.results(rows).astype(float)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


def load_function(request: Message) -> Called:
    import importlib.util

    spec: Any = importlib.util.spec_from_file_location(
        os.path.basename(request["path"])[:-3], request["path"]
    )
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return Called(request["function"], getattr(module, request["function"]), sample_in(request))


def load_pyfunc(request: Message) -> Called:
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    import mlflow.pyfunc

    model, sample = mlflow.pyfunc.load_model(request["path"]), sample_in(request)
    schema = model.metadata.get_input_schema()
    if not schema or schema.is_tensor_spec() or not schema.has_input_names():
        return Called("MLflow pyfunc", model.predict, sample)
    # MLflow will not widen a column of whole numbers by itself.
    types = {
        name: kind for name, kind in zip(schema.input_names(), schema.numpy_types()) if kind.kind in "fi"
    }
    return Called(
        "MLflow pyfunc", lambda rows: model.predict(rows.astype(types)), sample[schema.input_names()]
    )


def sample_in(request: Message) -> Rows:
    if "sample" not in request:
        raise ValueError("This model does not record its columns. Name its data file too.")
    return decode_rows(request["sample"], {})


def load_torch(path: str) -> Any:
    import zipfile

    import torch

    with zipfile.ZipFile(path) as archive:
        names = {os.path.basename(name) for name in archive.namelist()}
    if "constants.pkl" in names and "data.pkl" in names:
        if not hasattr(torch.jit, "load"):
            raise ValueError("This PyTorch no longer loads TorchScript. Use the one that saved the model.")
        return torch.jit.load(path, map_location="cpu")
    if "data.pkl" in names:
        return torch.load(path, map_location="cpu", weights_only=False)
    program = torch.export.load(path)
    (name,) = program.graph_signature.user_inputs
    batch, width = next(node for node in program.graph.nodes if node.name == name).meta["val"].shape
    return called_network(program.module(), "Exported PyTorch network", int(width), batch)


def called_network(network: Any, name: str, width: int | None, batch: object = None) -> Called:
    """An exported network may take only batches of one size."""
    import torch

    weights = next((each for each in network.parameters() if each.ndim == 2), None)
    if weights is None:
        raise ValueError("The network has no layer that reads a row of numbers.")

    def call(rows: Rows) -> np.ndarray:
        size = batch if isinstance(batch, int) else max(len(rows), 2)
        padded = np.resize(np.asarray(rows, float), (-(-len(rows) // size) * size, rows.shape[1]))
        with torch.no_grad():
            parts = [network(part) for part in torch.from_numpy(padded).to(weights).split(size)]
        return torch.cat([part.reshape(size, -1) for part in parts]).double().cpu().numpy()[: len(rows)]

    # Only a sigmoid keeps its outputs between 0 and 1 for inputs of every size.
    sample = (
        np.random.default_rng(0).normal(size=(256, width or weights.shape[1]))
        * np.logspace(0, 3, 256)[:, None]
    )
    return Called(name, call, sample)


def load_file(request: Message, index: int) -> Any:
    path, kind = request["path"], request["format"]
    if kind == "function":
        return load_function(request)
    if kind == "pyfunc":
        return load_pyfunc(request)
    if kind == "torch":
        return load_torch(path)
    if kind == "keras":
        import keras

        return keras.models.load_model(path, compile=False)
    if kind == "catboost":
        import catboost

        with open(path, "rb") as file:
            saved_as = "cbm" if file.read(4) == b"CBM1" else "json"
        classifies = len(catboost.CatBoost().load_model(path, saved_as).classes_) > 0
        model = catboost.CatBoostClassifier() if classifies else catboost.CatBoostRegressor()
        return model.load_model(path, saved_as)
    if path.lower().endswith(".skops"):
        import skops.io

        return skops.io.load(path, trusted=skops.io.get_untrusted_types(file=path))
    try:
        from joblib import load
    except ImportError:
        from pickle import load
    with open(path, "rb") as file:
        return [load(file) for _ in range(index + 1)][-1]


def steps_of(model: Any) -> list[Any]:
    """The estimators that data passes through, in order."""
    if hasattr(model, "best_estimator_"):
        return steps_of(model.best_estimator_)
    if not isinstance(getattr(model, "steps", None), list):
        return [model]
    return [inner for _, step in model.steps if step not in (None, "passthrough") for inner in steps_of(step)]


def comes_from(package: str, model: object) -> bool:
    return any(base.__module__.startswith(package) for base in type(model).__mro__)


def columns_of(step: Any) -> list[str | None]:
    if comes_from("keras", step):
        return [None] * step.input_shape[-1]
    names = getattr(step, "feature_names_in_", getattr(step, "feature_names_", None))
    if names is None:
        return [None] * getattr(step, "n_features_in_", 0)
    numbered = list(names) in ([f"{prefix}{i}" for i in range(len(names))] for prefix in ("", "Column_"))
    return [None if numbered else str(name) for name in names]


def keras_scorer(model: Any) -> Scorer:
    activation = getattr(model.layers[-1], "activation", model.layers[-1])
    name = getattr(activation, "__name__", type(activation).__name__).lower()
    width = model.output_shape[-1]
    if width > 1 and name != "softmax":
        raise ValueError("A Keras model must end in one unit, or in softmax.")
    classes = list(range(max(width, 2))) if name in ("sigmoid", "softmax") else []
    return classes, {}, lambda rows: model.predict_on_batch(np.asarray(rows, "float32"))


def decides_apart(step: object) -> bool:
    """Whether predict may disagree with the scores.

    An SVC's probabilities are fitted apart, and the user's own class may do anything.
    """
    is_library = type(step).__module__.split(".")[0] in ("sklearn", "xgboost", "lightgbm", "catboost")
    return not is_library or any(
        getattr(each, "probability", None) is True for each in (step, getattr(step, "estimator", None))
    )


def scorer(model: Any, decisions: bool | None) -> Scorer:
    if isinstance(model, Called):
        return model.scorer()
    if comes_from("keras", model):
        return keras_scorer(model)
    last = steps_of(model)[-1]
    classes = getattr(model, "classes_", None)
    if classes is None:
        classes = [0, 1] if hasattr(model, "predict_proba") else []
    classes = np.asarray(classes).tolist()
    if not classes:
        return classes, {}, model.predict
    cut = getattr(last, "best_threshold_", getattr(last, "threshold", None))
    has_cut = isinstance(cut, (int, float, np.floating))
    is_plain_cut = getattr(last, "response_method", "auto") != "decision_function" and (
        last._curve_scorer._get_pos_label()
        if hasattr(last, "_curve_scorer")
        else getattr(last, "pos_label", None)
    ) in (None, classes[-1])
    if not decisions and (is_plain_cut or not has_cut):
        for method, default in (("predict_proba", 0.5), ("decision_function", 0)):
            if hasattr(model, method):
                rule = (
                    {"atLeast": float(cut)}
                    if has_cut
                    else {"above": default, "decidesApart": decides_apart(last)}
                )
                return classes, rule, getattr(model, method)
    return classes, {}, lambda rows: np.asarray(model.predict(rows)).reshape(-1, 1) == np.asarray(classes)


def intervals_in(value: Any, seen: set[int]) -> Intervals:
    """The intervals from pandas.cut that a fitted encoder knows, by their text, which is how they reach us."""
    if id(value) in seen:
        return {}
    seen.add(id(value))
    if type(value).__name__ == "Interval":
        return {str(value): value}
    is_list = isinstance(value, (list, tuple)) or (
        isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1
    )
    parts = (
        value if is_list else getattr(value, "__dict__", {}).values() if hasattr(value, "get_params") else []
    )
    return {text: found for part in parts for text, found in intervals_in(part, seen).items()}


def decode_numbers(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text)).copy()


def decode_matrix(request: Message) -> np.ndarray:
    return np.column_stack([decode_numbers(column) for column in request["columns"]])


def decode_column(column: Message, intervals: Intervals) -> np.ndarray:
    """Typed as pandas would read it from a file."""
    values = decode_numbers(column["values"])
    if "levels" in column:
        levels = [intervals.get(level, level) for level in column["levels"]]
        if {str(level).lower() for level in levels} <= {"true", "false"}:
            levels = [level.lower() == "true" for level in levels]
        cells = np.array([*levels, np.nan], object)[values.astype(int)]
        return cells.astype(bool) if levels[:1] in ([True], [False]) and values.min() >= 0 else cells
    is_whole = np.all((values == np.trunc(values)) & (np.abs(values) < 2**53))
    return values.astype("int64") if is_whole else values


def decode_rows(request: Message, intervals: Intervals) -> Rows:
    levels = [level for column in request["columns"] for level in column.get("levels", [])]
    if intervals and intervals.keys().isdisjoint(levels):
        raise ValueError(
            "Its encoder knows intervals that the replay cannot spell. Give pandas.cut its labels."
        )
    columns = [decode_column(column, intervals) for column in request["columns"]]
    if None in request["names"]:
        return np.column_stack(columns)
    import pandas

    return pandas.DataFrame(dict(zip(request["names"], columns)))


def encode_numbers(values: ArrayLike) -> str:
    return base64.b64encode(np.asarray(values, float).tobytes()).decode()


def encode_column(cells: np.ndarray) -> Message:
    if not any(isinstance(cell, str) for cell in cells):
        return {"values": encode_numbers(cells)}
    levels = {}
    codes = [levels.setdefault(cell, len(levels)) if isinstance(cell, str) else -1 for cell in cells]
    return {"values": encode_numbers(codes), "levels": list(levels)}


class Session:
    def load(self, request: Message) -> Message:
        # Imported late, so that a Python without NumPy is reported like any other missing module.
        global np
        import numpy as np

        sys.path += request["folders"]
        first, *route = request["route"]
        value = load_file(request, first)
        for position in route:
            value = list(value.values() if isinstance(value, dict) else value)[position]
        if comes_from("torch", value) and not comes_from("keras", value):
            name = getattr(value, "original_name", type(value).__name__)
            value = called_network(value.eval(), name, len(request.get("inputNames", [])))
        self.value, self.intervals = value, intervals_in(value, set())
        role = (
            "model"
            if hasattr(value, "predict")
            else "transformer"
            if hasattr(value, "transform")
            else "other"
        )
        classes, decision, self.score = (
            scorer(value, request.get("decisions")) if role == "model" else ([], {}, None)
        )
        columns = [columns_of(step) for step in steps_of(value)]
        return {
            "role": role,
            "className": value.name if isinstance(value, Called) else type(steps_of(value)[-1]).__name__,
            "names": next((names for names in columns if names), []),
            "namesAreGuessed": not columns[0],
            "classes": [label if isinstance(label, (int, float)) else str(label) for label in classes],
            **decision,
        }

    def predict(self, request: Message) -> Message:
        rows = decode_rows(request, self.intervals)
        # Neighbours at equal distances are chosen otherwise among dense rows.
        kept = getattr(self.value, "_fit_X", None)
        return {
            "scores": encode_numbers(
                self.score(type(kept)(rows.astype(float)) if hasattr(kept, "toarray") else rows)
            )
        }

    def transform(self, request: Message) -> Message:
        result = self.value.transform(decode_rows(request, self.intervals))
        is_sparse = hasattr(result, "toarray")
        columns = np.asarray(result.toarray() if is_sparse else result).T
        return {"columns": [encode_column(cells) for cells in columns], "sparse": is_sparse}

    def copy_estimator(self, request: Message) -> Message:
        global np
        import runpy

        import numpy as np

        sys.path += request["folders"]
        saved = load_file(request, 0) if "path" in request else []
        parts = (
            saved.values()
            if isinstance(saved, dict)
            else saved
            if isinstance(saved, (list, tuple))
            else [saved]
        )
        refitter = runpy.run_path(os.path.join(OWN_FOLDER, "python-refit.py"))["Refitter"]
        self.refitter = refitter(
            [steps_of(part)[-1] for part in parts], request.get("name"), request["classes"]
        )
        return self.refitter.description

    def refit(self, request: Message) -> Message:
        weights = decode_numbers(request["weights"]) if "weights" in request else None
        self.refitter.fit(
            decode_matrix(request), decode_numbers(request["target"]), weights, request["settings"]
        )
        return {}

    def score_refitted(self, request: Message) -> Message:
        return {"scores": encode_numbers(self.refitter.scores(decode_matrix(request)))}


def describe_error(error: Exception) -> Message:
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    # Only the text of pickle's error says in which module it looked for a class.
    if "__main__" in text:
        return {"error": text, "missing": "script-class"}
    if isinstance(error, ModuleNotFoundError):
        return {"error": text, "missing": "module"}
    return {"error": text}


def listen(requests: BinaryIO, pending: queue.Queue[bytes]) -> None:
    """The pipe closes when the parent ends, however it does, even in the middle of a prediction."""
    for line in requests:
        pending.put(line)
    os._exit(0)


def serve() -> None:
    # Keep both pipes to ourselves: whatever the model prints goes to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    pending: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=listen, args=(requests, pending), daemon=True).start()
    session = Session()
    while True:
        request = json.loads(pending.get())
        try:
            reply = json.dumps(getattr(session, request["method"])(request), allow_nan=False)
        except Exception as error:  # noqa: BLE001 (the model may raise anything)
            reply = json.dumps(describe_error(error))
        replies.write(f"\n{REPLY_MARK}{reply}\n".encode())
        replies.flush()


# A model that starts worker processes makes each of them import this file.
if __name__ == "__main__":
    serve()
