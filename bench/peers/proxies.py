"""The proxy hunt with Woodelf or shap and scikit-learn, consistency with AIF360, and subgroups with pysubgroup."""

import warnings
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
from timing import best_time, reply, request

RUNS = 2
# Beyond this it is several times slower than Woodelf.
MOST_ROWS_FOR_SHAP = 5000


def write_synthetic(path, rows, width):
    random = np.random.default_rng(0)
    sex = random.integers(2, size=rows)
    x = random.normal(size=(rows, width))
    x[:, 0] += sex
    label = x[:, 0] + x[:, 1] * x[:, 2] + random.logistic(size=rows) > 0.5
    frame = pd.DataFrame(x.round(4)).add_prefix("x")
    frame.assign(sex=np.where(sex, "Male", "Female"), label=label.astype(int)).to_csv(path, index=False)
    return {}


def read(path):
    frame = pd.read_csv(path)
    label = frame.pop(frame.columns[-1])
    x = frame.drop(columns=["sex", "race"], errors="ignore")
    x = x.astype({name: "category" for name in x.select_dtypes(exclude="number")})
    return x, (label == label.max()).to_numpy(), frame.sex


def fit(path, model):
    x, y, _ = read(path)
    # Woodelf does not read LightGBM's splits on categories.
    x = pd.get_dummies(x, dtype=float)
    ms, fitted = best_time(lambda: lightgbm.LGBMClassifier(n_jobs=1, verbose=-1).fit(x, y))
    fitted.booster_.save_model(model)
    return {"ms": ms}


def proxies(path, model):
    import shap
    from sklearn.metrics import roc_auc_score
    from sklearn.preprocessing import TargetEncoder
    from woodelf import WoodelfExplainer

    def by_woodelf(booster, x):
        return np.asarray(WoodelfExplainer(booster).shap_values(x, verbose=False), float)

    def by_shap(booster, x):
        return shap.TreeExplainer(booster).shap_values(x)

    def hunt(explain):
        x, _, sex = read(path)
        is_woman = (sex == "Female").to_numpy()
        values = explain(lightgbm.Booster(model_file=model), pd.get_dummies(x, dtype=float))
        parts = values[~is_woman].mean(axis=0) - values[is_woman].mean(axis=0)
        binned = x.apply(
            lambda column: (
                column.cat.codes
                if column.dtype == "category"
                else pd.qcut(column, 32, labels=False, duplicates="drop")
            )
        )
        shares = TargetEncoder().fit_transform(binned, is_woman)
        reveals = [roc_auc_score(is_woman, column) for column in shares.T]
        return {"gap": float(parts.sum()), "mostRevealing": x.columns[np.argmax(reveals)]}

    peers = {"Woodelf": by_woodelf}
    if len(read(path)[0]) <= MOST_ROWS_FOR_SHAP:
        peers["shap"] = by_shap
    timings = [(*best_time(partial(hunt, explain), RUNS), name) for name, explain in peers.items()]
    ms, found, name = min(timings, key=lambda timing: timing[0])
    return {"name": name, "ms": ms, **found}


def consistency(path):
    from aif360.sklearn.metrics import consistency_score

    def measure():
        x, y, _ = read(path)
        numbers = x.select_dtypes("number")
        parts = [(numbers - numbers.mean()) / numbers.std(ddof=0)]
        parts += [pd.get_dummies(x[name]) / np.sqrt(2) for name in x.select_dtypes("category")]
        return consistency_score(np.hstack(parts), y.astype(int))

    ms, value = best_time(measure, RUNS)
    return {"ms": ms, "value": value}


def subgroups(path):
    import pysubgroup as ps

    def search():
        x, y, sex = read(path)
        frame = x.assign(sex=sex, refused=~y)
        selectors = ps.create_selectors(frame, nbins=24, intervals_only=False, ignore=["refused"])
        target = ps.BinaryTarget("refused", True)
        task = ps.SubgroupDiscoveryTask(
            frame, target, selectors, ps.StandardQF(0.5), result_set_size=5, depth=3
        )
        return ps.BeamSearch(beam_width=12).execute(task)

    return {"ms": best_time(search, RUNS)[0]}


warnings.simplefilter("ignore")
JOBS = {job.__name__: job for job in (write_synthetic, fit, proxies, consistency, subgroups)}
reply(**{name: JOBS[name](**arguments) for name, arguments in request().items()})
