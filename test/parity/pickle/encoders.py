"""The package category_encoders, in front of trees that take gaps."""

import category_encoders as encoders
import numpy as np
from fitting import case
from people import CATEGORIES, CLEAN, GAPPY, NUMBERS, ODD_ROWS
from sklearn import ensemble, impute, linear_model, tree
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

COLUMNS = ["city", "age", "sex", "grade"]
KINDS = [
    "Ordinal",
    "OneHot",
    "Binary",
    "Target",
    "Count",
    "WOE",
    "LeaveOneOut",
    "CatBoost",
    "JamesStein",
    "MEstimate",
]


def telling(name, *steps, train=GAPPY):
    """Every value that the steps give moves the score, and a gap moves it in a way of its own."""
    model = make_pipeline(
        *steps, impute.SimpleImputer(strategy="constant", fill_value=-7), linear_model.Ridge()
    )
    return case(name, model, "coded", train[COLUMNS], ODD_ROWS)


def cases():
    for kind in KINDS:
        name = f"{kind}Encoder"
        Encoder = getattr(encoders, name)
        yield telling(name, Encoder(cols=CATEGORIES))
        yield telling(f"{name}-unseen-gaps", Encoder(), train=CLEAN)
        yield telling(f"{name}-nan", Encoder(handle_unknown="return_nan", handle_missing="return_nan"))
    for kind in ("OneHot", "Target", "Count", "LeaveOneOut", "CatBoost"):
        model = make_pipeline(
            getattr(encoders, f"{kind}Encoder")(cols=CATEGORIES), tree.DecisionTreeClassifier(max_depth=4)
        )
        yield case(f"{kind}Encoder-clean", model, train=CLEAN[COLUMNS], target="coded")
    named = encoders.OneHotEncoder(use_cat_names=True, handle_unknown="indicator", handle_missing="indicator")
    yield telling("encoder-indicators", named)
    yield telling(
        "encoder-invariant", encoders.OneHotEncoder(handle_unknown="indicator", drop_invariant=True)
    )
    yield telling("encoder-base-3", encoders.BaseNEncoder(base=3))
    yield telling("encoder-quantile", encoders.QuantileEncoder(quantile=0.6))
    yield telling("encoder-lumped", encoders.CountEncoder(min_group_size=20, normalize=True))
    given = [{"col": "sex", "mapping": {"F": 5, "M": 2}}, {"col": "city", "mapping": {np.nan: 0, "Paris": 9}}]
    yield telling("encoder-given", encoders.OrdinalEncoder(cols=["sex", "city"], mapping=given))
    yield telling(
        "encoder-chain", encoders.BinaryEncoder(cols=["city"]), encoders.TargetEncoder(cols=["sex"])
    )
    yield telling("encoder-categorical", encoders.TargetEncoder(), train=CLEAN.astype({"city": "category"}))
    texts = make_pipeline(impute.SimpleImputer(strategy="most_frequent"), encoders.TargetEncoder())
    columns = make_column_transformer((texts, ["city", "sex"]), (impute.SimpleImputer(), NUMBERS))
    forest = ensemble.RandomForestClassifier(4, max_depth=3)
    yield case("encoder-on-array", make_pipeline(columns, forest), "coded", GAPPY, ODD_ROWS)
