"""Linear models, trees, networks, transformers and what wraps them."""

from importlib.util import find_spec

import numpy as np
import pandas as pd
from fitting import SMALL, VERSION, case, each_task
from people import CATEGORIES, CLEAN, CLEAN_ROWS, GAPPY, GAPPY_ROWS, NUMBERS, ODD_ROWS, TARGETS
from sklearn import compose, decomposition, ensemble, impute, model_selection, neural_network, svm, tree
from sklearn import feature_selection as select
from sklearn import linear_model as linear
from sklearn import preprocessing as prep
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline, make_union


def columns(**settings):
    """The usual preparation. It drops `member`."""
    numbers = make_pipeline(impute.SimpleImputer(add_indicator=True), prep.StandardScaler())
    categories = make_pipeline(
        impute.SimpleImputer(strategy="most_frequent"), prep.OneHotEncoder(handle_unknown="ignore")
    )
    return compose.ColumnTransformer([("num", numbers, NUMBERS), ("cat", categories, CATEGORIES)], **settings)


def pipeline_case(name, model, target="binary", **settings):
    return case(name, make_pipeline(columns(**settings), model), target, GAPPY, ODD_ROWS)


def as_categories(table):
    return table.astype({"city": "category", "grade": "category"})[["age", "city", "income", "grade"]]


def linear_models():
    yield from each_task("linear", linear.LogisticRegression(), linear.LinearRegression())
    yield from each_task("linear-cv", linear.LogisticRegressionCV(Cs=2, cv=2), linear.LassoCV(cv=2, eps=0.5))
    yield from each_task("ridge", linear.RidgeClassifier(fit_intercept=False), linear.RidgeCV())
    yield from each_task("linear-svm", svm.LinearSVC(), svm.LinearSVR())
    yield from each_task("lda", LinearDiscriminantAnalysis(), linear.BayesianRidge())
    for loss in ("log_loss", "modified_huber", "hinge"):
        for target in ("boolean", "multiclass"):
            yield pipeline_case(f"sgd-{loss}-{target}", linear.SGDClassifier(loss=loss, alpha=0.1), target)
    yield case("newton-cholesky", linear.LogisticRegression(solver="newton-cholesky"), "multiclass")
    if VERSION < (1, 8):
        yield case("liblinear", linear.LogisticRegression(solver="liblinear"), "multiclass")
        yield case("one-versus-rest", linear.LogisticRegression(multi_class="ovr"), "multiclass")
        yield case("binary-multinomial", linear.LogisticRegression(multi_class="multinomial"))
    yield case("poisson", linear.PoissonRegressor(), "regression")
    yield case("gamma", linear.GammaRegressor(), "regression")
    yield case("tweedie-identity", linear.TweedieRegressor(power=0), "regression")
    yield case("tweedie-log", linear.TweedieRegressor(power=1.5), "regression")
    yield case("elastic-net", linear.ElasticNet(alpha=0.01), "regression")
    yield pipeline_case("sgd-regression", linear.SGDRegressor(), "regression")


def on_thresholds(name, model, splits):
    """Rows on each threshold, and on its neighbours in float64 and float32."""
    _, model, _ = case(name, model, "regression")
    rows = []
    for at, (feature, threshold) in enumerate(splits(model)):
        low = np.float32(threshold)
        between = [(float(low) + float(np.nextafter(low, np.float32(end)))) / 2 for end in (-1e9, 1e9)]
        for centre in (threshold, *between):
            for value in (centre, np.nextafter(centre, -1e9), np.nextafter(centre, 1e9)):
                rows.append(CLEAN[NUMBERS].iloc[at].to_numpy(float).copy())
                rows[-1][feature] = value
    return name, model, pd.DataFrame(rows, columns=NUMBERS)


def trees():
    gaps = {"train": GAPPY[NUMBERS], "rows": ODD_ROWS}
    yield from each_task(
        "tree",
        tree.DecisionTreeClassifier(max_depth=4, class_weight="balanced"),
        tree.DecisionTreeRegressor(max_depth=4),
        **(gaps if VERSION >= (1, 3) else {}),
    )
    forests = ensemble.RandomForestClassifier(**SMALL), ensemble.RandomForestRegressor(**SMALL)
    yield from each_task("forest", *forests, **(gaps if VERSION >= (1, 4) else {}))
    extra = ensemble.ExtraTreesClassifier(**SMALL), ensemble.ExtraTreesRegressor(**SMALL)
    yield from each_task("extra-trees", *extra, **(gaps if VERSION >= (1, 6) else {}))
    boosted = ensemble.GradientBoostingClassifier(**SMALL), ensemble.GradientBoostingRegressor(**SMALL)
    yield from each_task("boosting", *boosted)
    yield case("boosting-exponential", ensemble.GradientBoostingClassifier(loss="exponential", **SMALL))
    yield case("boosting-zero", ensemble.GradientBoostingClassifier(init="zero", **SMALL), "multiclass")
    yield case("boosting-huber", ensemble.GradientBoostingRegressor(loss="huber", **SMALL), "regression")
    # Grown best first, so its nodes are not in preorder.
    yield case("tree-best-first", tree.DecisionTreeRegressor(max_leaf_nodes=9), "regression")
    yield pipeline_case("pipeline-forest", forests[0])
    yield pipeline_case("pipeline-boosting", boosted[0], "multiclass")
    yield on_thresholds(
        "tree-thresholds",
        ensemble.RandomForestRegressor(5, max_depth=1, max_features=1),
        lambda model: [(member.tree_.feature[0], member.tree_.threshold[0]) for member in model],
    )
    # Eighteen trees, because nine eighteenths add up to more than a half.
    voters = ensemble.RandomForestClassifier(18, random_state=0).fit(
        CLEAN[NUMBERS][:30], TARGETS["binary"][:30]
    )
    tied = CLEAN[NUMBERS][voters.predict_proba(CLEAN[NUMBERS])[:, 1] == 0.5]
    assert len(tied) > 0
    yield "forest-ties", voters, tied
    if VERSION >= (1, 10):
        categorical = {"train": as_categories(GAPPY), "rows": as_categories(ODD_ROWS)}
        for name, model in (
            ("forest", forests[0]),
            ("extra-trees", extra[0]),
            ("tree", tree.DecisionTreeClassifier(max_depth=4)),
        ):
            model = clone(model).set_params(categorical_features=["city", "grade"])
            yield case(f"{name}-categorical", model, **categorical)


def histogram_boosting():
    small = {"max_iter": 4, "max_depth": 3, "min_samples_leaf": 5, "max_bins": 24}
    Classifier, Regressor = ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor
    yield from each_task("hist", Classifier(**small), Regressor(**small), train=GAPPY[NUMBERS], rows=ODD_ROWS)
    yield case("hist-poisson", Regressor(loss="poisson", **small), "regression")
    yield on_thresholds(
        "hist-thresholds",
        Regressor(**small),
        lambda model: [
            (each[0].nodes["feature_idx"][0], each[0].nodes["num_threshold"][0]) for each in model._predictors
        ],
    )
    coded = Classifier(categorical_features=[3], **small)
    yield case("hist-codes", coded, train=GAPPY[[*NUMBERS, "grade"]], rows=ODD_ROWS)
    if VERSION >= (1, 4):
        named = Classifier(categorical_features="from_dtype", **small)
        yield case("hist-categorical", named, train=as_categories(GAPPY), rows=as_categories(ODD_ROWS))


def networks():
    small = {"hidden_layer_sizes": (5, 3), "max_iter": 30, "solver": "lbfgs"}
    for activation, target in (("relu", "binary"), ("tanh", "multiclass"), ("identity", "boolean")):
        yield pipeline_case(
            f"mlp-{activation}", neural_network.MLPClassifier(activation=activation, **small), target
        )
    yield pipeline_case(
        "mlp-logistic", neural_network.MLPRegressor(activation="logistic", **small), "regression"
    )


def transformers():
    def before_ridge(name, *steps, target="regression", **data):
        model = linear.Ridge() if target == "regression" else linear.LogisticRegression()
        return case(name, make_pipeline(*steps, model), target, **data)

    beyond = ODD_ROWS.fillna({"income": 2.0, "hours": 0.0})
    numeric = {
        "uncentred": prep.StandardScaler(with_mean=False),
        "unscaled": prep.StandardScaler(with_std=False),
        "min-max": prep.MinMaxScaler((-1, 2), clip=True),
        "max-abs": prep.MaxAbsScaler(),
        "robust": prep.RobustScaler(),
        "binarizer": prep.Binarizer(threshold=2.0),
        "yeo-johnson": prep.PowerTransformer(),
        "quantile-uniform": prep.QuantileTransformer(n_quantiles=60),
        "quantile-normal": prep.QuantileTransformer(n_quantiles=60, output_distribution="normal"),
        "bins-ordinal": prep.KBinsDiscretizer(4, encode="ordinal"),
        "bins-one-hot": prep.KBinsDiscretizer(3, strategy="uniform"),
        "pca": decomposition.PCA(2, whiten=True),
        "svd": decomposition.TruncatedSVD(2),
        "polynomial": prep.PolynomialFeatures(3),
        "interactions": prep.PolynomialFeatures((2, 3), interaction_only=True, include_bias=False),
        "union": make_union(prep.StandardScaler(), decomposition.PCA(1)),
        **{f"normalizer-{norm}": prep.Normalizer(norm) for norm in ("l1", "l2", "max")},
    }
    for name, step in numeric.items():
        yield before_ridge(name, step, rows=beyond)
    positive = CLEAN[["age", "income"]]
    yield before_ridge("box-cox", prep.PowerTransformer("box-cox", standardize=False), train=positive)
    yield before_ridge(
        "functions", *map(prep.FunctionTransformer, (np.log1p, None, np.sqrt, np.abs)), train=positive
    )

    encoders = {
        "one-hot-first": prep.OneHotEncoder(drop="first", handle_unknown="ignore"),
        "one-hot-if-binary": prep.OneHotEncoder(drop="if_binary", handle_unknown="ignore"),
        "one-hot-infrequent": prep.OneHotEncoder(min_frequency=20, handle_unknown="infrequent_if_exist"),
        "one-hot-infrequent-first": prep.OneHotEncoder(
            max_categories=3, drop="first", handle_unknown="ignore"
        ),
        "ordinal": prep.OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-2
        ),
    }
    texts = {"train": GAPPY[[*CATEGORIES, "member"]], "rows": ODD_ROWS}
    if VERSION >= (1, 3):
        encoders["ordinal-infrequent"] = clone(encoders["ordinal"]).set_params(min_frequency=20)
        encoders["target"] = prep.TargetEncoder()
    if VERSION >= (1, 4):
        yield before_ridge("target-multiclass", prep.TargetEncoder(), target="multiclass", **texts)
    for name, step in encoders.items():
        yield before_ridge(name, step, **texts)
    yield before_ridge("one-hot-strict", prep.OneHotEncoder(), train=CLEAN[CATEGORIES])

    empty = {"train": GAPPY[NUMBERS].assign(age=np.nan), "rows": ODD_ROWS}
    yield before_ridge("imputer-drops-empty", impute.SimpleImputer(strategy="median"), **empty)
    yield before_ridge("imputer-keeps-empty", impute.SimpleImputer(keep_empty_features=True), **empty)
    marked = {"train": GAPPY[["city"]].fillna("?"), "rows": GAPPY_ROWS.fillna({"city": "?"})}
    filler = impute.SimpleImputer(missing_values="?", strategy="constant", fill_value="none")
    yield before_ridge("imputer-mark", filler, prep.OneHotEncoder(), **marked)
    yield before_ridge("imputer-zero", impute.SimpleImputer(missing_values=0), rows=beyond)

    mixed = compose.ColumnTransformer(
        [
            ("text", prep.OneHotEncoder(sparse_output=False), compose.make_column_selector("city|sex")),
            ("slice", prep.MinMaxScaler(), slice(4, 6)),
            ("twice", prep.OneHotEncoder(sparse_output=False), [5]),
            ("none", prep.StandardScaler(), []),
            ("gone", "drop", ["income"]),
        ],
        remainder="passthrough",
        transformer_weights={"slice": 3},
    )
    yield before_ridge("column-choices", mixed, "passthrough", train=CLEAN)
    yield before_ridge(
        "pandas-output", clone(mixed).set_output(transform="pandas"), prep.RobustScaler(), train=CLEAN
    )

    selectors = {
        "k-best": select.SelectKBest(k=4),
        "percentile": select.SelectPercentile(percentile=40),
        "fpr": select.SelectFpr(),
        "fdr": select.SelectFdr(),
        "fwe": select.SelectFwe(),
        "variance": select.VarianceThreshold(0.2),
        "rfe": select.RFE(linear.LogisticRegression(), n_features_to_select=5),
        "from-lasso": select.SelectFromModel(svm.LinearSVC(penalty="l1", dual=False, C=0.03)),
        "from-linear": select.SelectFromModel(
            linear.LogisticRegression(), threshold="0.8*median", max_features=6
        ),
        "from-forest": select.SelectFromModel(ensemble.RandomForestClassifier(**SMALL)),
    }
    for name, step in selectors.items():
        yield before_ridge(f"select-{name}", columns(), step, target="binary", train=GAPPY, rows=ODD_ROWS)


def wrappers():
    logistic, forest = linear.LogisticRegression(), ensemble.RandomForestClassifier(**SMALL)
    pipeline = make_pipeline(columns(), logistic)
    raw = {"train": GAPPY, "rows": ODD_ROWS}
    yield case("pipeline-linear", pipeline, **raw)
    yield case(
        "grid-search",
        model_selection.GridSearchCV(pipeline, {"logisticregression__C": [0.1, 1]}, cv=2),
        **raw,
    )
    yield case(
        "random-search", model_selection.RandomizedSearchCV(forest, {"max_depth": [2, 3]}, n_iter=2, cv=2)
    )
    boosted = ensemble.GradientBoostingClassifier(n_estimators=2, max_depth=2)
    for method in ("sigmoid", "isotonic", "temperature")[: 3 if VERSION >= (1, 8) else 2]:
        for name, model in (
            ("linear", logistic),
            ("forest", forest),
            ("boosting", boosted),
            ("svm", svm.LinearSVC()),
        ):
            for target in ("binary", "multiclass"):
                calibrated = CalibratedClassifierCV(model, method=method, cv=2, ensemble=name == "linear")
                yield case(f"calibrated-{method}-{name}-{target}", calibrated, target)
    yield case("calibrated-pipeline", CalibratedClassifierCV(pipeline, cv=2), **raw)
    voters = [("a", logistic), ("b", "drop"), ("c", forest)]
    yield case("voting", ensemble.VotingClassifier(voters, voting="soft", weights=[1, 5, 2]))
    logged = compose.TransformedTargetRegressor(linear.Ridge(), func=np.log1p, inverse_func=np.expm1)
    yield case("transformed-target", logged, "regression")
    if VERSION >= (1, 5):
        Fixed, Tuned = model_selection.FixedThresholdClassifier, model_selection.TunedThresholdClassifierCV
        yield case("fixed-threshold", Fixed(pipeline, threshold=0.2), **raw)
        yield case("fixed-threshold-first", Fixed(logistic, threshold=0.2, pos_label="no"))
        yield case(
            "fixed-threshold-margin", Fixed(logistic, threshold=1.0, response_method="decision_function")
        )
        yield case("tuned-threshold", Tuned(logistic, cv=2, thresholds=10))
        yield case("tuned-threshold-f1", Tuned(logistic, scoring="f1", cv=2, thresholds=10), "from-one")
    if VERSION >= (1, 6):
        from sklearn.frozen import FrozenEstimator

        frozen = FrozenEstimator(case("", pipeline, **raw)[1])
        yield case("frozen", CalibratedClassifierCV(frozen), **raw)
    if find_spec("imblearn"):
        from imblearn import ensemble as balanced
        from imblearn import over_sampling
        from imblearn import pipeline as sampled

        yield case(
            "smote", sampled.make_pipeline(columns(), over_sampling.SMOTE(k_neighbors=2), logistic), **raw
        )
        yield case("sampler-first", sampled.make_pipeline(over_sampling.RandomOverSampler(), logistic))
        yield case("balanced-forest", balanced.BalancedRandomForestClassifier(**SMALL))


def boosters():
    if not find_spec("xgboost"):
        return
    import lightgbm
    import xgboost

    gaps = {"train": GAPPY[NUMBERS], "rows": ODD_ROWS}
    xgb = xgboost.XGBClassifier(**SMALL)
    lgb = lightgbm.LGBMClassifier(verbose=-1, **SMALL)
    yield from each_task("xgboost", xgb, xgboost.XGBRegressor(**SMALL), binary="coded", **gaps)
    yield from each_task("lightgbm", lgb, lightgbm.LGBMRegressor(verbose=-1, **SMALL), **gaps)
    yield pipeline_case("xgboost-dense", xgb, "coded", sparse_threshold=0)
    yield pipeline_case("xgboost-sparse", xgb, "coded", sparse_threshold=1)
    yield pipeline_case("lightgbm-sparse", lgb, sparse_threshold=1)
    marked = {"train": GAPPY[NUMBERS].fillna(-999), "rows": ODD_ROWS.fillna(-999)}
    yield case("xgboost-missing-mark", xgboost.XGBClassifier(missing=-999, **SMALL), "coded", **marked)
    yield case("xgboost-forest", xgboost.XGBRFClassifier(**SMALL), "coded")
    yield case("lightgbm-categorical", lgb, train=as_categories(GAPPY), rows=as_categories(ODD_ROWS))
    for name, model in (("xgboost", xgb), ("lightgbm", lgb)):
        yield case(f"{name}-calibrated", CalibratedClassifierCV(model, cv=2, ensemble=False), "coded")

    # Checking against the opposite labels makes the first round the best.
    train, against = CLEAN[NUMBERS], 1 - TARGETS["coded"]
    stopping = xgboost.XGBClassifier(n_estimators=9, max_depth=2, early_stopping_rounds=2)
    stopped = case("xgboost-stopped", stopping, "coded", eval_set=[(train, against)], verbose=False)
    yield stopped
    yield "xgboost-booster", stopped[1].get_booster(), CLEAN_ROWS[NUMBERS]
    booster = lightgbm.train(
        {"objective": "binary", "verbose": -1, "num_leaves": 4, "early_stopping_round": 2},
        lightgbm.Dataset(train, TARGETS["coded"]),
        valid_sets=[lightgbm.Dataset(train, against)],
        keep_training_booster=True,
    )
    assert booster.best_iteration < booster.num_trees()
    yield "lightgbm-booster", booster, CLEAN_ROWS[NUMBERS]


def cases():
    for group in (linear_models, trees, histogram_boosting, networks, transformers, wrappers, boosters):
        yield from group()
