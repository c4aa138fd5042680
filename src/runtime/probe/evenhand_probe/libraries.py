"""Which calls of which libraries are listened to."""

from __future__ import annotations

from types import ModuleType

from . import listeners as on
from .recorder import RECORDER
from .torch_loops import LOOPS
from .wrapping import Listener, listen, rebind_imported

ESTIMATOR_PACKAGES = ("sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "fairlearn")
METRIC_MODULES = tuple(f"sklearn.metrics._{name}" for name in ("classification", "ranking", "regression"))

# By module: the name of a function, or of a class and its method.
CALLS: dict[str, dict[str, Listener]] = {
    "pandas": {
        "DataFrame.__init__": on.making("made"),
        "concat": on.making("made"),
        **dict.fromkeys(("merge", "DataFrame.merge", "DataFrame.join"), on.making("merged")),
        **{f"DataFrame.{name}": on.passing for name in ("reset_index", "drop", "values", "to_numpy")},
        **{f"DataFrame.{name}": on.reordering for name in ("dropna", "drop_duplicates", "sort_values")},
    },
    "pandas.core.generic": {"NDFrame.__array__": on.passing, "NDFrame.sample": on.reordering},
    "polars": {
        **{f"scan_{name}": on.scanning for name in ("csv", "parquet", "ndjson", "ipc")},
        **dict.fromkeys(("DataFrame.__init__", "LazyFrame.collect"), on.making("made")),
        "DataFrame.join": on.making("merged"),
        **{f"DataFrame.{name}": on.passing for name in ("select", "drop", "to_numpy", "to_pandas")},
    },
    "sklearn.datasets._openml": {"fetch_openml": on.loading},
    "sklearn.model_selection._split": {"train_test_split": on.splitting},
    "sklearn.model_selection._validation": {"cross_val_predict": on.cross_predicting},
    "xgboost.core": {"DMatrix.__init__": on.containing, "QuantileDMatrix.__init__": on.containing},
    "xgboost.training": {"train": on.boosting},
    "lightgbm.basic": {"Dataset.__init__": on.containing},
    "lightgbm.engine": {"train": on.boosting},
    "catboost.core": {"Pool.__init__": on.containing},
    "statsmodels.base.model": {"Results.predict": on.scoring},
    "torch.nn.modules.module": {"Module.__call__": LOOPS.calling},
    "torch.utils.data.dataset": {"TensorDataset.__init__": on.pairing},
}
STATSMODELS = (
    "statsmodels.discrete.discrete_model",
    "statsmodels.genmod.generalized_linear_model",
    "statsmodels.regression.linear_model",
)


def is_keras_trainer(name: str) -> bool:
    return name.startswith(("keras.", "tf_keras.")) and name.endswith((".trainer", ".engine.training"))


def is_wanted(name: str) -> bool:
    is_listed = name in CALLS or name in STATSMODELS
    return is_listed or name.partition(".")[0] in ESTIMATOR_PACKAGES or is_keras_trainer(name)


def patch(module: ModuleType) -> None:
    name, members = module.__name__, dict(vars(module))
    for path, listener in CALLS.get(name, {}).items():
        owner, _, member = path.rpartition(".")
        if not owner or owner in members:
            listen(members[owner] if owner else module, member, listener)
    if name == "torch.nn.modules.module":
        RECORDER.before_metric.append(LOOPS.end_scoring)
        RECORDER.before_saving.insert(0, LOOPS.finish)
    for member, value in members.items():
        is_own = isinstance(value, type) and value.__module__.partition(".")[0] == name.partition(".")[0]
        if name in ("pandas", "polars"):
            if member.startswith("read_"):
                listen(module, member, on.loading)
        elif name in METRIC_MODULES:
            if getattr(value, "__module__", None) == name and not member.startswith("_"):
                listen(module, member, on.measuring)
        elif is_own and name in STATSMODELS:
            listen(value, "fit", on.estimating)
            listen(value, "fit_regularized", on.estimating)
        elif is_own and not name.startswith(("pandas", "statsmodels", "torch")):
            on.watch_class(value)
    if name in ("pandas", "polars"):
        rebind_imported()
