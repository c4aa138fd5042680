"""Writes fixtures/catboost."""

import json

import numpy as np
from cases import BINARY, CLASSES, NUMERIC, POSITIVE, SIGNAL, TRAIN, Cases, probe_rows
from catboost import CatBoostClassifier, CatBoostRegressor, Pool

cases = Cases("catboost")
COMMON = {
    "iterations": 4,
    "depth": 3,
    "learning_rate": 0.5,
    "verbose": 0,
    "allow_writing_files": False,
    "thread_count": 1,
}
# Categories come first and last, so that numeric columns are counted differently from all columns.
MIXED = ["city", *NUMERIC, "plan"]


def save(model, name, pool=None):
    """Saves the model less the record of its training, which describes the machine."""
    path = cases.folder / f"{name}.json"
    model.save_model(str(path), format="json", pool=pool)
    saved = json.loads(path.read_text())
    info = {
        key: saved["model_info"][key]
        for key in ("class_params", "binclass_probability_threshold")
        if key in saved["model_info"]
    }
    saved["model_info"] = {
        **info,
        "params": {"loss_function": saved["model_info"]["params"]["loss_function"]},
    }
    path.write_text(json.dumps(saved, separators=(",", ":")))
    if pool is None:
        binary = model.copy()
        metadata = binary.get_metadata()
        for key in set(metadata.keys()) - set(info):
            del metadata[key]
        metadata["params"] = json.dumps(saved["model_info"]["params"])
        binary.save_model(str(path.with_suffix(".cbm")))
    return saved


def case(name, kind, target, parameters, columns=NUMERIC, adjust=None, **facts):
    categorical = [column for column in columns if column not in NUMERIC]
    model = kind(**{**COMMON, **parameters}).fit(TRAIN[columns], target, cat_features=categorical)
    if adjust:
        adjust(model)
    floats = save(model, name)["features_info"]["float_features"]
    rows = probe_rows(
        [(column["feature_id"], border) for column in floats for border in column["borders"] or []]
    )
    predict = model.predict_proba if kind is CatBoostClassifier else model.predict
    cases.add(f"{name}.json", rows, None if "refusal" in facts else predict(rows[columns]), **facts)
    return model, rows


Classifier, Regressor = CatBoostClassifier, CatBoostRegressor
ONE_HOT = {"one_hot_max_size": 10, "iterations": 8}
SINGLE = {"max_ctr_complexity": 1, "iterations": 10}

case("binary", Classifier, np.where(BINARY, "yes", "no"), {}, task="binary", classes=["no", "yes"])
case("missing-high", Classifier, BINARY, {"nan_mode": "Max"})
case(
    "threshold",
    Classifier,
    BINARY,
    {},
    adjust=lambda model: model.set_probability_threshold(0.3),
    threshold=0.3,
)
case("multiclass", Classifier, CLASSES, ONE_HOT, MIXED, task="multiclass", shap=True)
case("two-classes", Classifier, BINARY, {"loss_function": "MultiClass"}, task="binary")
case("one-versus-all", Classifier, CLASSES, {"loss_function": "MultiClassOneVsAll"})
case(
    "rescaled",
    Regressor,
    SIGNAL,
    {},
    adjust=lambda model: model.set_scale_and_bias(1.5, [4]),
    task="regression",
)
for loss in ["Poisson", "Tweedie:variance_power=1.5", "MAE", "Quantile:alpha=0.8"]:
    case(loss.split(":")[0].lower(), Regressor, POSITIVE, {"loss_function": loss, "learning_rate": 0.1})
case(
    "uncertainty", Regressor, SIGNAL, {"loss_function": "RMSEWithUncertainty"}, refusal="RMSEWithUncertainty"
)
case("depthwise", Classifier, BINARY, {**ONE_HOT, "grow_policy": "Depthwise"}, MIXED, shap=True)
case("lossguide", Classifier, CLASSES, {"grow_policy": "Lossguide"})
case("statistics-multiclass", Classifier, CLASSES, SINGLE, MIXED)
case("statistics-regression", Regressor, SIGNAL, SINGLE, MIXED)
model, rows = case(
    "combinations",
    Classifier,
    BINARY,
    {"iterations": 200, "depth": 4, "model_size_reg": 0, "one_hot_max_size": 3},
    MIXED,
    adjust=lambda model: model.shrink(40),
    blackBox=True,
)
explained = Pool(rows[MIXED][:6], cat_features=["city", "plan"])
cases.cases[-1]["catboostShap"] = model.get_feature_importance(explained, type="ShapValues").tolist()

model, rows = case("statistics", Classifier, BINARY, SINGLE, MIXED, shap=True)
respelled = rows.assign(city=rows["city"].replace({"Paris": "paris ", " Rome": "Rome"}))
cases.add("statistics.json", respelled, model.predict_proba(rows[MIXED]))
cases.add("statistics.json", rows.assign(city=np.nan), refusal="missing values, which CatBoost refuses")

model = Regressor(**COMMON).fit(TRAIN[NUMERIC].to_numpy(), SIGNAL)
save(model, "unnamed")
cases.add("unnamed.json", rows, model.predict(rows[NUMERIC].to_numpy()), features=NUMERIC)

# Every length takes its own path through the hash.
TEXT = "Größe of a category name, 名前, repeated. " * 5
names = [[TEXT[:length]] for length in [*range(70), 122, 123, 124, 125, 126, 127, 128, 129, 200]]
pool = Pool(names, np.arange(len(names)) % 2, cat_features=[0])
hashes = save(Classifier(**COMMON).fit(pool), "hashes", pool)["features_info"]["cat_features_hash"]
(cases.folder / "hashes.json").write_text(json.dumps(hashes))
cases.save()
