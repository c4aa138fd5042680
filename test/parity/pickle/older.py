"""What scikit-learn before 1.2 stored otherwise, among the classes of estimators.py."""

import numpy as np
from fitting import SMALL, VERSION, case, each_task
from people import CATEGORIES, CLEAN, GAPPY, NUMBERS, ODD_ROWS
from sklearn import decomposition, ensemble, model_selection, neural_network, svm, tree
from sklearn import feature_selection as select
from sklearn import linear_model as linear
from sklearn import preprocessing as prep
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline, make_union


def estimators():
    yield from each_task("linear", linear.LogisticRegression(), linear.LinearRegression(normalize=True))
    yield from each_task("linear-cv", linear.LogisticRegressionCV(Cs=2, cv=2), linear.LassoCV(cv=2, eps=0.5))
    yield from each_task("ridge", linear.RidgeClassifier(), linear.Ridge(normalize=True))
    yield from each_task("linear-svm", svm.LinearSVC(), svm.LinearSVR())
    yield from each_task("lda", LinearDiscriminantAnalysis(), linear.BayesianRidge())
    for target in ("binary", "multiclass"):
        yield case(
            f"softmax-{target}", linear.LogisticRegression(solver="lbfgs", multi_class="multinomial"), target
        )
        yield case(f"lbfgs-{target}", linear.LogisticRegression(solver="lbfgs"), target)
        yield case(
            f"sgd-{target}",
            make_pipeline(prep.StandardScaler(), linear.SGDClassifier("log", alpha=0.1)),
            target,
        )
    yield from each_task(
        "tree", tree.DecisionTreeClassifier(max_depth=4), tree.DecisionTreeRegressor(max_depth=4)
    )
    for family in ("RandomForest", "ExtraTrees", "GradientBoosting"):
        pair = (getattr(ensemble, family + kind)(**SMALL) for kind in ("Classifier", "Regressor"))
        yield from each_task(family, *pair)
    yield case("boosting-exponential", ensemble.GradientBoostingClassifier(loss="exponential", **SMALL))
    yield case("boosting-huber", ensemble.GradientBoostingRegressor(loss="huber", **SMALL), "regression")
    small = {"hidden_layer_sizes": (4,), "max_iter": 20, "solver": "lbfgs"}
    yield from each_task("mlp", neural_network.MLPClassifier(**small), neural_network.MLPRegressor(**small))
    for method in ("sigmoid", "isotonic"):
        yield case(
            f"calibrated-{method}", CalibratedClassifierCV(svm.LinearSVC(), method=method, cv=2), "multiclass"
        )
    yield case("search", model_selection.GridSearchCV(linear.LogisticRegression(), {"C": [0.1, 1]}, cv=2))
    if VERSION >= (0, 21):
        from sklearn.experimental import enable_hist_gradient_boosting  # noqa: F401

        few = {"max_iter": 3, "max_depth": 3, "min_samples_leaf": 5, "max_bins": 24}
        pair = ensemble.HistGradientBoostingClassifier(**few), ensemble.HistGradientBoostingRegressor(**few)
        yield from each_task(
            "hist", *pair, **({"train": GAPPY[NUMBERS], "rows": ODD_ROWS} if VERSION >= (0, 22) else {})
        )
    if VERSION >= (0, 23):
        yield case("tweedie", linear.TweedieRegressor(power=1.5), "regression")
    if VERSION >= (0, 24):
        coded = ensemble.HistGradientBoostingClassifier(categorical_features=[3], **few)
        yield case("hist-codes", coded, train=GAPPY[[*NUMBERS, "grade"]], rows=ODD_ROWS)


def transformers():
    steps = {
        "standard": prep.StandardScaler(),
        "min-max": prep.MinMaxScaler(),
        "max-abs": prep.MaxAbsScaler(),
        "robust": prep.RobustScaler(),
        "binarizer": prep.Binarizer(threshold=2.0),
        "normalizer": prep.Normalizer(),
        "quantile": prep.QuantileTransformer(n_quantiles=60),
        "pca": decomposition.PCA(2, whiten=True),
        "polynomial": prep.PolynomialFeatures(2),
        "function": prep.FunctionTransformer(np.tanh),
        "union": make_union(prep.StandardScaler(), decomposition.PCA(1)),
        "k-best": select.SelectKBest(select.f_regression, k=2),
        "variance": select.VarianceThreshold(3),
        "rfe": select.RFE(linear.Ridge(), n_features_to_select=2),
    }
    if VERSION >= (0, 20):
        steps.update(power=prep.PowerTransformer(), bins=prep.KBinsDiscretizer(3, strategy="uniform"))
    for name, step in steps.items():
        yield case(name, make_pipeline(step, linear.Ridge()), "regression")


def by_column():
    if VERSION < (0, 20):
        return
    from sklearn import compose, impute

    def before_logistic(name, *parts, train=CLEAN, rows=None, **settings):
        model = make_pipeline(compose.ColumnTransformer(list(parts), **settings), linear.LogisticRegression())
        return case(name, model, train=train, **({} if rows is None else {"rows": rows}))

    numbers = make_pipeline(impute.SimpleImputer(strategy="median"), prep.StandardScaler())
    filler = impute.SimpleImputer(strategy="most_frequent")
    categories = make_pipeline(filler, prep.OneHotEncoder(handle_unknown="ignore"))
    usual = ("num", numbers, CLEAN[NUMBERS].columns), ("cat", categories, CATEGORIES)
    yield before_logistic("columns", *usual, train=GAPPY, rows=ODD_ROWS)
    yield before_logistic(
        "column-choices",
        ("mask", prep.OrdinalEncoder(), CLEAN.columns.isin(["city", "sex"])),
        ("names", prep.MinMaxScaler(), slice("hours", "grade")),
        ("places", prep.OneHotEncoder(sparse=False), [-2]),
        (
            "chosen",
            prep.StandardScaler(),
            ["age"] if VERSION < (0, 22) else compose.make_column_selector("age"),
        ),
        remainder="passthrough",
    )


def cases():
    for group in (estimators, transformers, by_column):
        yield from group()
