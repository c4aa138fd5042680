"""What is recorded of each kind of call."""

from __future__ import annotations

import os
import sys
import weakref
from typing import Any, Callable, Iterable, Optional

from .frames import Fields, Frame, frame_of
from .recorder import MOST_KEPT, RECORDER, sites_of
from .wrapping import Call, is_users, is_users_class, listen

Then = Optional[Callable[[Any], object]]

# The most cells that are copied of one table, of one call's inputs, and of rows on their way between the two.
TABLE_CELLS = 20_000_000
INPUT_CELLS = 4_000_000
PASSING_CELLS = 1_000_000
MOST_TABLES = 200
MOST_REPEATS = 2000
FEWEST_ROWS = 8
INPUT_NAMES = ("X", "x", "data", "exog")
LABEL_NAMES = ("y", "label")

# By identity: what a DMatrix, Dataset or Pool was made from.
containers: dict[int, tuple[Frame | None, Frame | None]] = {}


def row_count(value: Any) -> int:
    shape = getattr(value, "shape", None)
    return shape[0] if shape else len(value) if isinstance(value, (list, tuple)) else 0


def frames_of(values: Iterable[Any], most_cells: int = PASSING_CELLS) -> list[Frame]:
    return [frame for frame in (frame_of(value, most_cells) for value in values) if frame]


def add_rows(call: Call, how: str, frames: list[Frame]) -> None:
    if frames:
        RECORDER.add("rows", sites_of(call.caller), how=how, name=call.name, frames=frames)


def loading(call: Call) -> Then:
    def record(result: Any) -> None:
        table = result.frame if call.name == "fetch_openml" else result
        if not hasattr(table, "columns") or not RECORDER.admits(call, MOST_TABLES):
            return
        RECORDER.rows_loaded += row_count(table)
        source = call.argument(0, "filepath_or_buffer", "path", "io", "source", "name")
        is_path = isinstance(source, (str, os.PathLike)) and os.path.isfile(source)
        if is_path:
            RECORDER.tables.add(os.path.abspath(source))
        RECORDER.add(
            "table",
            sites_of(call.caller),
            MOST_TABLES,
            name=call.name,
            path=os.path.abspath(source) if is_path else None,
            frame=frame_of(table, TABLE_CELLS),
        )
        watch_users_classes(call)

    return record


def scanning(call: Call) -> None:
    """polars reads the file later, and outside Python."""
    source = call.argument(0, "source")
    if isinstance(source, (str, os.PathLike)):
        RECORDER.add_file(source)


def making(how: str) -> Callable[[Call], Then]:
    """For calls that give a table whose rows are numbered anew."""

    def listener(call: Call) -> Then:
        def record(result: Any) -> None:
            table = call.args[0] if result is None else result
            if hasattr(table, "columns") and row_count(table) >= FEWEST_ROWS and RECORDER.admits(call, 3):
                add_rows(call, how, frames_of([table], TABLE_CELLS if how == "merged" else INPUT_CELLS))

        return record

    return listener


def reordering(call: Call) -> Then:
    return making("passed")(call) if call.kwargs.get("ignore_index") else None


def passing(call: Call) -> None:
    """For calls that are about to lose a table's index, or some of its columns."""
    if row_count(call.args[0]) >= FEWEST_ROWS and RECORDER.admits(call, MOST_KEPT):
        add_rows(call, "narrowed" if call.name in ("drop", "select") else "passed", frames_of(call.args[:1]))


def pairing(call: Call) -> None:
    add_rows(call, "passed", frames_of(call.args[1:]))


def transforming(call: Call) -> Then:
    inputs = call.argument(1, *INPUT_NAMES)
    if row_count(inputs) < FEWEST_ROWS or not RECORDER.admits(call, MOST_KEPT):
        return None
    before = frames_of([inputs])
    return lambda result: add_rows(call, "passed", before + frames_of([result]))


def splitting(call: Call) -> Then:
    """The positions come from the inner calls that take each part."""
    module = sys.modules["sklearn.model_selection._split"]
    take, taken = module._safe_indexing, []

    def noting(array: Any, positions: Any, **options: Any) -> Any:
        taken.append(positions)
        vars(module)["_safe_indexing"] = take if len(taken) == 2 else noting
        return take(array, positions, **options)

    def record(result: Any) -> None:
        parts = [
            {"positions": positions.astype("<i4"), "frames": frames_of(result[at::2])}
            for at, positions in enumerate(taken)
        ]
        RECORDER.add("split", sites_of(call.caller), frames=frames_of(call.args), parts=parts)
        watch_users_classes(call)

    if not RECORDER.admits(call, MOST_REPEATS):
        return None
    vars(module)["_safe_indexing"] = noting
    return record


def resampling(call: Call) -> Then:
    def record(result: Any) -> None:
        positions = getattr(call.args[0], "sample_indices_", None)
        RECORDER.add(
            "resampling",
            sites_of(call.caller),
            frames=frames_of([call.argument(1, *INPUT_NAMES), call.argument(2, *LABEL_NAMES)], INPUT_CELLS),
            result=frames_of(result[:2], INPUT_CELLS),
            positions=None if positions is None else positions.astype("<i4"),
        )

    return record


def containing(call: Call) -> None:
    containers[id(call.args[0])] = inputs_and_label(call, 1)
    weakref.finalize(call.args[0], containers.pop, id(call.args[0]), None)


def inputs_and_label(call: Call, position: int, *names: str) -> tuple[Frame | None, Frame | None]:
    inputs, label = call.argument(position, *INPUT_NAMES, *names), call.argument(position + 1, *LABEL_NAMES)
    if id(inputs) in containers:
        return containers[id(inputs)]
    is_label = row_count(label) == row_count(inputs)
    return frame_of(inputs, INPUT_CELLS), frame_of(label, INPUT_CELLS) if is_label else None


def name_of(model: Any) -> str:
    fields = getattr(model, "__dict__", {})
    if "best_estimator_" in fields:
        return name_of(fields["best_estimator_"])
    steps = fields.get("steps")
    return name_of(steps[-1][1]) if isinstance(steps, list) else type(model).__name__


def classes_of(model: object) -> Frame | None:
    try:
        return frame_of(getattr(model, "classes_", None), INPUT_CELLS)
    except Exception:  # noqa: BLE001 (a property of the user's may raise anything)
        return None


def add_fit(call: Call, model: object, name: str, inputs: Frame | None, label: Frame | None) -> Fields:
    add_positions(call, inputs)
    sites = sites_of(call.caller)
    return RECORDER.add_fit(model, name, sites, inputs=inputs, label=label, classes=classes_of(model))


def fitting(call: Call) -> Then:
    model = call.args[0]
    if not hasattr(type(model), "predict") or not RECORDER.admits(call, MOST_REPEATS):
        return None
    inputs, label = inputs_and_label(call, 1)
    return lambda _: label and add_fit(call, model, name_of(model), inputs, label)


def boosting(call: Call) -> Then:
    inputs, label = inputs_and_label(call, 1, "dtrain", "train_set")
    return lambda booster: add_fit(call, booster, name_of(booster), inputs, label)


def estimating(call: Call) -> Then:
    """In statsmodels the model holds the data, and its results predict."""
    model = call.args[0]
    data = model.data
    is_formula = getattr(data, "frame", None) is not None and hasattr(data.orig_exog, "index")
    rows = data.frame.loc[data.orig_exog.index] if is_formula else data.orig_exog
    inputs, label = frame_of(rows, INPUT_CELLS), frame_of(data.orig_endog, INPUT_CELLS)
    return lambda result: add_fit(call, getattr(result, "_results", result), name_of(model), inputs, label)


def scoring(call: Call) -> Then:
    if not RECORDER.admits(call, MOST_REPEATS):
        return None
    model = call.args[0]
    # A model that was loaded, not trained, stands where it first scores.
    fit = RECORDER.fit_of(model) or add_fit(call, model, name_of(model), None, None)
    inputs, label = inputs_and_label(call, 1)
    if call.argument(1, *INPUT_NAMES) is None:
        inputs = fit["inputs"]
    gives_rows = call.name not in ("score", "evaluate")

    def record(result: Any) -> None:
        add_positions(call, inputs)
        outputs = frame_of(result, INPUT_CELLS) if gives_rows else None
        sites = sites_of(call.caller)
        RECORDER.add_scoring(model, fit, sites, method=call.name, inputs=inputs, outputs=outputs, label=label)

    return record if inputs else None


def cross_predicting(call: Call) -> Then:
    """Each row is scored by a model that did not learn from it, and none of those models is kept."""
    inputs, label = inputs_and_label(call, 1)

    def record(result: Any) -> None:
        sites, name = sites_of(call.caller), name_of(call.argument(0, "estimator"))
        fit = RECORDER.add("fit", sites, name=name, isOutOfFold=True)
        method, outputs = call.kwargs.get("method", "predict"), frame_of(result, INPUT_CELLS)
        RECORDER.add("scoring", sites, fit=fit, method=method, inputs=inputs, outputs=outputs, label=label)

    return record if inputs else None


def measuring(call: Call) -> None:
    if not RECORDER.admits(call, MOST_REPEATS):
        return
    for finish in RECORDER.before_metric:
        finish()
    outputs = call.argument(1, "y_pred", "y_score", "y_proba", "y_prob", "probas_pred", "y2")
    frames = frames_of([call.argument(0, "y_true", "y1"), outputs], INPUT_CELLS)
    if len(frames) == 2:
        RECORDER.add("metric", sites_of(call.caller), name=call.name, label=frames[0], outputs=frames[1])


def variables_of(call: Call) -> list[Any]:
    outer = call.caller.f_back
    scopes = [call.caller.f_locals, call.caller.f_globals]
    if outer and is_users(outer.f_code.co_filename):
        scopes.append(outer.f_locals)
    return list({id(value): value for scope in scopes for value in list(scope.values())}.values())


def add_positions(call: Call, inputs: Frame | None) -> None:
    """Rows of an array may have been picked by hand, by one of the masks or lists of positions in scope."""
    if not inputs or "index" in inputs.fields or not RECORDER.admits(call._replace(name=""), MOST_KEPT):
        return
    import numpy as np

    lists = []
    for value in variables_of(call):
        value = value.indices if type(value).__name__ == "Subset" else value
        is_list = type(value) is list and len(value) > 0 and type(value[0]) is int
        is_array = type(value).__name__ in ("ndarray", "Tensor", "Series") and value.ndim == 1
        if not (is_list or (is_array and any(kind in str(value.dtype) for kind in ("int", "bool")))):
            continue
        array = np.asarray(value.cpu() if type(value).__name__ == "Tensor" else value)
        if array.dtype == bool:
            lists += [np.flatnonzero(array), np.flatnonzero(~array)]
        elif array.dtype.kind in "iu" and len(np.unique(array[:50])) == len(array[:50]):
            lists.append(array)
    long = [each.astype("<i4") for each in lists if len(each) >= FEWEST_ROWS][-MOST_KEPT:]
    if long:
        RECORDER.add("positions", sites_of(call.caller), lists=long)


def add_decisions() -> None:
    """Decisions that reach no metric may be left in the script's variables."""
    if not RECORDER.has_news:
        return
    scorings = [event for events in RECORDER.events.values() for event in events if "method" in event]
    lengths = {event["inputs"].fields["rowCount"] for event in scorings if event["inputs"]}
    found = []
    for name, value in list(vars(sys.modules["__main__"]).items()):
        kind = type(value).__name__
        if kind in ("ndarray", "Tensor", "Series", "DataFrame", "list") and not name.startswith("_"):
            frame = frame_of(value, PASSING_CELLS) if row_count(value) in lengths else None
            if frame and (len(frame.fields["columns"]) == 1 or kind == "DataFrame"):
                found.append({"name": name, "frame": frame})
    RECORDER.add("variables", [], 1, variables=found)


METHODS = {
    **dict.fromkeys(("fit", "partial_fit"), fitting),
    **dict.fromkeys(("predict", "predict_proba", "decision_function", "score", "evaluate"), scoring),
    **dict.fromkeys(("transform", "fit_transform"), transforming),
    "fit_resample": resampling,
}


def watch_class(owner: type) -> None:
    for name in METHODS.keys() & vars(owner).keys():
        listen(owner, name, METHODS[name])


def watch_users_classes(call: Call) -> None:
    for value in variables_of(call):
        if isinstance(value, type) and hasattr(value, "fit") and hasattr(value, "predict"):
            # scikit-learn's own conventions are the only ones whose arguments we know.
            code = getattr(value.fit, "__code__", None)
            if is_users_class(value) and code and code.co_argcount >= 3:
                watch_class(value)
