"""Times each peer that can do one piece of tree SHAP, and returns its answer for the first rows."""

import time
import warnings

import lightgbm
import numpy as np
import pandas as pd
import shap
import shapiq
import xgboost
from shap_cases import load_case
from sklearn.pipeline import Pipeline
from timing import best_time, reply, request
from woodelf import WoodelfExplainer

ANSWERED_ROWS = 2
SLICE_MS = 150
RUNS = 2


def frame(x):
    return pd.DataFrame(x, columns=[f"f{i}" for i in range(x.shape[1])])


def class_count(model):
    return len(model.classes_) if len(getattr(model, "classes_", ())) > 2 else 1


def without_bias(values, model, x, pairs):
    """The boosters give rows × classes × (inputs + 1), with the last axis twice for pairs."""
    values = values.reshape(len(x), class_count(model), *[x.shape[1] + 1] * (2 if pairs else 1))
    return values[:, -1, :-1, :-1] if pairs else values[:, -1, :-1]


# Each peer prepares for a model, and returns what explains rows. A multiclass answer is for the last class.


def by_woodelf(model, background, pairs):
    explainer = WoodelfExplainer(model, None if background is None else frame(background))
    if not pairs:
        return lambda x, **options: explainer.shap_values(frame(x), verbose=False, **options)

    def interactions(x):
        table = explainer.shap_interaction_values(frame(x), as_df=True, verbose=False)
        names = frame(x).columns
        return table[[(a, b) for a in names for b in names]].to_numpy().reshape(len(x), len(names), -1)

    return interactions


def by_xgboost(model, _background, pairs):
    booster = model.get_booster()
    options = {"pred_interactions" if pairs else "pred_contribs": True}
    return lambda x: without_bias(booster.predict(xgboost.DMatrix(x), **options), model, x, pairs)


def by_lightgbm(model, _background, _pairs):
    return lambda x: without_bias(model.booster_.predict(x, pred_contrib=True), model, x, False)


def by_shap(model, background, pairs):
    masker = None if background is None else shap.maskers.Independent(background, len(background))
    explainer = shap.TreeExplainer(model, masker)

    def explain(x):
        values = (
            explainer.shap_interaction_values(x)
            if pairs
            else explainer.shap_values(x, check_additivity=False)
        )
        return values[..., -1] if values.ndim > (3 if pairs else 2) else values

    return explain


def by_shapiq(model, background, pairs):
    options = {"mode": "interventional", "reference_dataset": background} if background is not None else {}
    options |= {"index": "SII", "max_order": 2} if pairs else {}
    classes = range(class_count(model)) if class_count(model) > 1 else [None]
    explainers = [shapiq.TreeExplainer(model, class_index=c, backend="shapiq", **options) for c in classes]
    return lambda x: [[explainer.explain(row) for explainer in explainers][-1] for row in x]


def as_numbers(answer, width, pairs):
    """shapiq answers with objects. Unpacking them is not counted in its time."""
    if not isinstance(answer, list):
        return answer
    values = np.array([row.get_n_order_values(1) for row in answer])
    if not pairs:
        return values
    halves = np.array([row.get_n_order_values(2) for row in answer]) / 2
    return halves + np.eye(width) * (values - halves.sum(axis=2))[:, None]


def peers_for(model, has_background, pairs, loaded):
    peers = {"shapiq": by_shapiq}
    categorical = (
        isinstance(model, lightgbm.LGBMModel) and "cat_threshold" in model.booster_.model_to_string()
    )
    # Woodelf has no multiclass, and prepares anew on every call, which rules it out for a single row.
    if class_count(model) == 1 and not loaded:
        peers["Woodelf"] = by_woodelf
    if not (has_background and (pairs or categorical)):
        peers["shap"] = by_shap
    if isinstance(model, xgboost.XGBModel) and not has_background:
        peers["XGBoost"] = by_xgboost
    if isinstance(model, lightgbm.LGBMModel) and not has_background and not pairs:
        peers["LightGBM"] = by_lightgbm
    return peers


def time_by_slice(explain, x):
    """For peers that take rows one at a time: the time of a slice, scaled to all rows."""
    count = ANSWERED_ROWS
    while True:
        ms, answer = best_time(lambda count=count: explain(x[:count]), 1)
        if ms >= SLICE_MS or count >= len(x):
            again, _ = best_time(lambda count=count: explain(x[:count]), RUNS - 1)
            return min(ms, again) * len(x) / min(count, len(x)), answer
        count *= 4


def time_peer(name, peer, model, x, background, pairs, loaded):
    start = time.process_time()
    explain = peer(model, background, pairs)
    if name != "Woodelf":
        explain(x[:1])
    setup_ms = (time.process_time() - start) * 1000
    if loaded:
        ms, _ = best_time(lambda: [explain(x[row : row + 1]) for row in range(len(x))])
        return name, ms / len(x), explain(x[:ANSWERED_ROWS])
    if name == "Woodelf" and hasattr(model, "estimators_"):
        # A whole unpruned forest takes it minutes. One tree's answer is not the model's, so none is returned.
        ms, _ = best_time(lambda: explain(x, tree_limit=1), RUNS)
        return f"{name}, scaled from one tree", ms * len(model.estimators_), None
    if name == "Woodelf":
        ms, answer = best_time(lambda: explain(x), RUNS)
        return name, setup_ms + ms, answer
    ms, answer = time_by_slice(explain, x)
    return f"{name}, scaled from a slice of rows", setup_ms + ms, answer


def main(folder, works):
    model, x = load_case(folder)
    if isinstance(model, Pipeline):
        model, x = model[-1], model[:-1].transform(x)
    # Woodelf imports much on its first call, which is not to be timed.
    by_woodelf(xgboost.XGBRegressor(n_estimators=1).fit(x[:50], np.arange(50)), x[:50], False)(x[:2])
    results = []
    for work in works:
        rows, pairs, loaded = x[: work["rows"]], work.get("pairs", False), work.get("loaded", False)
        background = x[: work["background"]] if work["background"] else None
        timings = []
        for name, peer in peers_for(model, background is not None, pairs, loaded).items():
            label, ms, answer = time_peer(name, peer, model, rows, background, pairs, loaded)
            # shapiq 1.8's values for these are XGBoost's own over the learning rate, so it is only timed.
            if name == "shapiq" and isinstance(model, xgboost.XGBModel):
                answer = None
            if answer is not None:
                answer = (
                    as_numbers(answer[:ANSWERED_ROWS], x.shape[1], pairs).reshape(ANSWERED_ROWS, -1).tolist()
                )
            timings.append({"name": label, "value": ms, "answer": answer})
        results.append(timings)
    reply(results=results)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(**request())
