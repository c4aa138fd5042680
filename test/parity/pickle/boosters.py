"""CatBoost's estimators, and the boosters' rankers."""

from importlib.util import find_spec

import catboost
import numpy as np
from fitting import case
from people import CATEGORIES, CLEAN, CLEAN_ROWS, NUMBERS, TARGETS
from sklearn import ensemble, impute, linear_model, model_selection, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

QUICK = {"iterations": 12, "depth": 3, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
MIXED = [*NUMBERS, *CATEGORIES]
QUERIES = np.arange(len(CLEAN)) // 20


def anonymous(model):
    """Drops the record of the machine that built CatBoost."""
    del model.get_metadata()["catboost_version_info"]
    return model


def with_categories(name, kind, target, fit=None, **settings):
    model = kind(**{**QUICK, **settings})
    model.fit(CLEAN[MIXED], TARGETS[target], cat_features=CATEGORIES, **(fit or {}))
    return f"catboost-{name}", anonymous(model), CLEAN_ROWS[MIXED]


def catboosts():
    Classifier, Regressor = catboost.CatBoostClassifier, catboost.CatBoostRegressor
    yield with_categories("binary", Classifier, "binary")
    yield with_categories("boolean", Classifier, "boolean")
    yield with_categories("multiclass", Classifier, "multiclass")
    yield with_categories("regression", Regressor, "regression")
    yield with_categories("combinations", Classifier, "coded", iterations=200, depth=2, model_size_reg=0)
    weighted = Classifier(**QUICK, class_weights=[0.5, 3]).fit(CLEAN[NUMBERS], TARGETS["coded"])
    yield "catboost-balanced", anonymous(weighted), CLEAN_ROWS[NUMBERS]
    yield with_categories("lossguide", Classifier, "coded", grow_policy="Lossguide")
    yield with_categories("ranker", catboost.CatBoostRanker, "multiclass", {"group_id": QUERIES})
    encoder = make_column_transformer(
        (impute.SimpleImputer(), NUMBERS), (preprocessing.OneHotEncoder(), CATEGORIES)
    )
    name, pipeline, rows = case(
        "catboost-pipeline", make_pipeline(encoder, Classifier(**QUICK)), train=CLEAN[MIXED]
    )
    anonymous(pipeline[-1])
    yield name, pipeline, rows
    name, search, rows = case(
        "catboost-search", model_selection.GridSearchCV(Classifier(**QUICK), {"depth": [2]}, cv=2)
    )
    anonymous(search.best_estimator_)
    yield name, search, rows
    members = [("trees", Classifier(**QUICK)), ("linear", linear_model.LogisticRegression())]
    name, stack, rows = case("catboost-stacking", ensemble.StackingClassifier(members, cv=2))
    anonymous(stack.estimators_[0])
    yield name, stack, rows


def rankers():
    import lightgbm
    import xgboost

    few = {"n_estimators": 4, "max_depth": 3, "n_jobs": 1}
    yield case("xgboost-ranker", xgboost.XGBRanker(**few), "multiclass", qid=QUERIES)
    yield case(
        "lightgbm-ranker", lightgbm.LGBMRanker(**few, verbose=-1), "multiclass", group=np.bincount(QUERIES)
    )


def cases():
    yield from catboosts()
    if find_spec("xgboost"):
        yield from rankers()
