"""Support vectors, neighbours, naive Bayes, and ensembles of other estimators."""

import re

import numpy as np
from fitting import SMALL, VERSION, case, each_task
from people import CLEAN, CLEAN_ROWS, NUMBERS, draw, flags
from sklearn import ensemble, model_selection, naive_bayes, neighbors, svm, tree
from sklearn import linear_model as linear
from sklearn import preprocessing as prep
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline

MORE_ROWS = draw(90, 3)
FAST = {"solver": "newton-cg"}


def scaled(model):
    return make_pipeline(prep.StandardScaler(), model)


COARSE = {"train": flags(CLEAN), "rows": flags(MORE_ROWS)}


def encoded_case(name, model, target="binary"):
    from sklearn.compose import ColumnTransformer

    steps = [("n", prep.StandardScaler(), NUMBERS), ("c", prep.OneHotEncoder(), ["city", "sex"])]
    return case(name, make_pipeline(ColumnTransformer(steps, sparse_threshold=1), model), target, CLEAN)


def support_vectors():
    for kernel in ("rbf", "linear", "poly", "sigmoid"):
        settings = {"kernel": kernel, "gamma": 0.2, "coef0": 0.3}
        yield from each_task(f"svm-{kernel}", scaled(svm.SVC(**settings)), scaled(svm.SVR(**settings)))
    yield from each_task("svm-nu", svm.NuSVC(), svm.NuSVR())
    for target in ("binary", "multiclass"):
        for kernel in ("rbf", "linear"):
            model = svm.SVC(kernel=kernel, probability=True, class_weight="balanced")
            yield case(f"svm-probability-{kernel}-{target}", model, target, rows=MORE_ROWS)
        yield case(
            f"svm-calibrated-{target}", CalibratedClassifierCV(svm.SVC(probability=True), cv=2), target
        )
    yield case("svm-flags", scaled(svm.SVC(kernel="poly", gamma=0.5)), **COARSE)
    yield case("svm-search", model_selection.GridSearchCV(svm.SVC(probability=True), {"C": [1, 9]}, cv=2))
    if VERSION >= (0, 20):
        yield encoded_case("svm-sparse", svm.SVC())
    if VERSION >= (0, 22):
        yield case("svm-break-ties", svm.SVC(gamma=3, break_ties=True), "multiclass", rows=MORE_ROWS)
    yield case("svm-ties", svm.SVC(gamma=3), "multiclass", rows=MORE_ROWS)
    if VERSION >= (1, 5):
        for method in ("auto", "decision_function"):
            cut = model_selection.FixedThresholdClassifier(
                svm.SVC(probability=True), threshold=0.4, response_method=method
            )
            yield case(f"svm-cut-{method}", cut)


def neighbours():
    Classifier, Regressor = neighbors.KNeighborsClassifier, neighbors.KNeighborsRegressor
    yield from each_task("knn", scaled(Classifier()), scaled(Regressor()))
    weighted = {"n_neighbors": 4, "weights": "distance"}
    yield from each_task("knn-distance", Classifier(**weighted), Regressor(**weighted), **COARSE)
    # A brute search leaves its ties to numpy's partitioning, except among floats from 1.1 on.
    floats = {name: table * 1.0 for name, table in COARSE.items()}
    apart = {
        "train": CLEAN[["income", "hours"]] ** 3,
        "rows": CLEAN_ROWS.assign(hours=CLEAN_ROWS.hours * np.pi),
    }
    for algorithm in ("kd_tree", "ball_tree", "brute"):
        data = floats if algorithm != "brute" or VERSION >= (1, 1) else apart
        for name, metric in (("1", {"p": 1}), ("2", {}), ("3", {"p": 3}), ("max", {"metric": "chebyshev"})):
            model = Regressor(6, algorithm=algorithm, leaf_size=9, **metric)
            if data is floats or name != "max":
                yield case(f"knn-{algorithm}-{name}", model, "regression", **data)
    yield case("knn-even", Classifier(2), **COARSE)
    if VERSION >= (0, 20):
        yield encoded_case("knn-sparse", Classifier())


def bayes():
    for target in ("binary", "multiclass"):
        yield case(f"gaussian-{target}", naive_bayes.GaussianNB(), target)
        yield case(f"bernoulli-{target}", naive_bayes.BernoulliNB(binarize=1.5), target)
        for name in ("Multinomial", "Complement", "Categorical"):
            if hasattr(naive_bayes, f"{name}NB"):
                yield case(f"{name.lower()}-{target}", getattr(naive_bayes, f"{name}NB")(), target, **COARSE)
    yield case("gaussian-priors", naive_bayes.GaussianNB(priors=[0.9, 0.1]), **COARSE)


def boosting():
    few = {"n_estimators": 6, "random_state": 0}
    Classifier, Regressor = ensemble.AdaBoostClassifier, ensemble.AdaBoostRegressor
    yield from each_task("adaboost", Classifier(**few), Regressor(**few))
    yield case(
        "adaboost-deep", Classifier(tree.DecisionTreeClassifier(max_depth=3), learning_rate=0.5, **few)
    )
    for target in ("binary", "multiclass"):
        yield case(f"adaboost-linear-{target}", Classifier(linear.LogisticRegression(**FAST), **few), target)
        yield case(f"adaboost-calibrated-{target}", CalibratedClassifierCV(Classifier(**few), cv=2), target)
        if (0, 22) <= VERSION < (1, 6):
            yield case(f"adaboost-discrete-{target}", Classifier(algorithm="SAMME", **few), target)


def bagging():
    Classifier, Regressor = ensemble.BaggingClassifier, ensemble.BaggingRegressor
    shallow = tree.DecisionTreeClassifier(max_depth=4), tree.DecisionTreeRegressor(max_depth=4)
    yield from each_task("bagging", Classifier(shallow[0], 4), Regressor(shallow[1], 4))
    yield case("bagging-columns", Classifier(shallow[0], 4, max_features=2, bootstrap_features=True))
    yield case(
        "bagging-knn", Classifier(neighbors.KNeighborsClassifier(algorithm="brute", p=3), 2, bootstrap=False)
    )
    yield case("bagging-votes", Classifier(svm.SVC(), 3, max_samples=0.3, max_features=2), "multiclass")
    yield case("bagging-linear", Regressor(linear.Ridge(), 3), "regression")
    yield case("bagging-calibrated", CalibratedClassifierCV(Classifier(linear.LogisticRegression(), 2), cv=2))


def committees():
    voters = [
        ("svm", svm.SVC(probability=True)),
        ("forest", ensemble.RandomForestClassifier(**SMALL)),
        ("ridge", scaled(linear.RidgeClassifier())),
        ("bayes", naive_bayes.GaussianNB()),
    ]
    for target in ("binary", "multiclass"):
        yield case(f"hard-voting-{target}", ensemble.VotingClassifier(voters), target, rows=MORE_ROWS)
    yield case("hard-voting-weights", ensemble.VotingClassifier(voters, weights=np.array([3, 1, 1, 2])))
    yield case("soft-voting-svm", ensemble.VotingClassifier(voters[:2], voting="soft"), rows=MORE_ROWS)
    if VERSION < (0, 22):
        return
    regressors = [("svm", svm.SVR()), ("gone", "drop"), ("tree", tree.DecisionTreeRegressor(max_depth=3))]
    Stack = ensemble.StackingClassifier
    yield from each_task("stacking", Stack(voters, cv=2), ensemble.StackingRegressor(regressors, cv=2))
    final = svm.SVC(probability=True)
    for target in ("binary", "multiclass"):
        model = Stack(voters, final, cv=2, stack_method="predict", passthrough=True)
        yield case(f"stacking-choices-{target}", model, target, rows=CLEAN_ROWS)


def cases():
    for group in (support_vectors, neighbours, bayes, boosting, bagging, committees):
        for name, model, rows in group():
            # Until 0.21, an SVC's scores of several classes hung on the other rows in the batch.
            if VERSION >= (0, 21) or not re.match("svm-(?!probability).*(multiclass|ties)", name):
                yield name, model, rows
