"""Writes training scripts of many kinds, runs them, and keeps what each model gives for its held-out rows."""

import json
import os
import pathlib
import tempfile
import warnings

import pandas as pd

HERE = pathlib.Path(__file__).parent
MODULES = {
    "sklearn.linear_model": "LogisticRegression LinearRegression Ridge Lasso ElasticNet",
    "sklearn.ensemble": "RandomForestClassifier RandomForestRegressor GradientBoostingClassifier "
    "GradientBoostingRegressor AdaBoostClassifier HistGradientBoostingClassifier",
    "sklearn.tree": "DecisionTreeClassifier",
    "sklearn.svm": "SVC LinearSVC",
    "sklearn.neighbors": "KNeighborsClassifier",
    "sklearn.naive_bayes": "GaussianNB",
    "sklearn.model_selection": "GridSearchCV train_test_split",
    "sklearn.preprocessing": "StandardScaler OneHotEncoder",
    "sklearn.compose": "make_column_transformer",
    "sklearn.pipeline": "make_pipeline",
    "imblearn.over_sampling": "SMOTE RandomOverSampler",
    "imblearn.under_sampling": "RandomUnderSampler",
    "xgboost": "XGBClassifier XGBRegressor",
    "lightgbm": "LGBMClassifier",
    "catboost": "CatBoostClassifier",
}

SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state={seed})"
DUMMIES = f"X = pd.get_dummies(X, drop_first=True)\n{SPLIT}"
SCALED = f"{DUMMIES}\nscaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\nX_test = scaler.transform(X_test)"
RESAMPLED = "\nX_train, y_train = {}(random_state={{seed}}).fit_resample(X_train, y_train)"
PREPARATIONS = {
    "dummies": DUMMIES,
    "scaled": SCALED,
    "pipeline": f"{SPLIT}\ntexts = X.select_dtypes(exclude='number').columns\n"
    "encoder = OneHotEncoder(handle_unknown='ignore', sparse_output=False)\n"
    "model = make_pipeline(make_column_transformer((encoder, texts), remainder=StandardScaler()), model)",
    "smote": SCALED + RESAMPLED.format("SMOTE"),
    "smote on a frame": DUMMIES + RESAMPLED.format("SMOTE"),
    "smote on whole numbers": "X = X[['test_score', 'age', 'degree']]\n"
    + DUMMIES
    + RESAMPLED.format("SMOTE"),
    "oversampled": DUMMIES + RESAMPLED.format("RandomOverSampler"),
    "undersampled": DUMMIES + RESAMPLED.format("RandomUnderSampler"),
}


def script_of(model, preparation, label, seed):
    body = (
        f'df = pd.read_csv("people.csv")\nX, y = df.drop(columns="{label}"), df["{label}"]\nmodel = {model}\n'
    )
    body += PREPARATIONS[preparation].format(seed=seed) + "\nmodel.fit(X_train, y_train)\n"
    names = [
        (module, name) for module, names in MODULES.items() for name in names.split() if name + "(" in body
    ]
    return "\n".join(
        ["import pandas as pd", *(f"from {module} import {name}" for module, name in names), body]
    )


def run(script, folder):
    """The table, the fitted model, the rows that it is handed for testing, and which rows those are."""
    os.chdir(folder)
    scope = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(script, scope)  # noqa: S102
    return scope["df"], scope["model"], scope["X_test"], scope["y_test"].index


# The model, its preparation, its label, and by how much a score may differ on average.
CASES = [
    ("LogisticRegression(class_weight='balanced', C=0.05)", "pipeline", "hired", 1e-6),
    ("LogisticRegression(max_iter=12)", "dummies", "hired", 1e-6),
    ("LogisticRegression(l1_ratio=1, C=0.05, solver='liblinear', tol=1e-8)", "scaled", "hired", 1e-4),
    ("LogisticRegression(class_weight={0: 1, 1: 3})", "smote", "hired", 1e-6),
    ("LogisticRegression()", "scaled", "degree", 1e-6),
    (
        "GridSearchCV(LogisticRegression(), {'C': [1e-4, 0.01, 1]}, cv=3, scoring='f1')",
        "scaled",
        "hired",
        1e-6,
    ),
    ("LinearSVC(C=0.1, tol=1e-8)", "scaled", "hired", 1e-5),
    ("LinearSVC(tol=0.01)", "dummies", "hired", 1e-3),
    ("LogisticRegression(solver='liblinear', class_weight='balanced')", "dummies", "hired", 1e-3),
    ("LogisticRegression(max_iter=1000)", "smote on whole numbers", "hired", 0.015),
    ("LinearRegression()", "dummies", "test_score", 1e-4),
    ("Ridge(50)", "scaled", "test_score", 1e-4),
    ("ElasticNet(alpha=0.2, tol=1e-10)", "dummies", "test_score", 1e-3),
    ("DecisionTreeClassifier(random_state=3)", "dummies", "hired", 1e-9),
    (
        "DecisionTreeClassifier(criterion='entropy', min_samples_leaf=4, random_state=1)",
        "undersampled",
        "hired",
        1e-9,
    ),
    (
        "GridSearchCV(DecisionTreeClassifier(random_state=0), {'max_depth': [1, 3, None]})",
        "dummies",
        "hired",
        1e-9,
    ),
    ("RandomForestClassifier(12, random_state=42)", "pipeline", "hired", 1e-9),
    (
        "RandomForestClassifier(12, class_weight='balanced', max_depth=6, random_state=1)",
        "dummies",
        "hired",
        1e-9,
    ),
    ("RandomForestClassifier(12, random_state=2)", "oversampled", "hired", 1e-9),
    ("RandomForestClassifier(12, random_state=2)", "smote on a frame", "hired", 1e-9),
    ("RandomForestClassifier(12, random_state=2)", "dummies", "degree", 1e-9),
    ("RandomForestRegressor(12, min_samples_leaf=5, random_state=0)", "dummies", "test_score", 0.02),
    ("GradientBoostingClassifier(n_estimators=20, subsample=0.8, random_state=5)", "dummies", "hired", 2e-3),
    ("GradientBoostingClassifier(n_estimators=8, max_depth=2, random_state=5)", "dummies", "degree", 1e-3),
    ("AdaBoostClassifier(n_estimators=20, random_state=0)", "dummies", "hired", 1e-6),
    ("XGBClassifier(n_estimators=15, max_depth=3, scale_pos_weight=2)", "dummies", "hired", 0.01),
    ("LGBMClassifier(n_estimators=15, verbose=-1)", "dummies", "hired", 0.03),
    ("SVC(C=2, class_weight='balanced')", "scaled", "hired", 5e-3),
    ("SVC(kernel='linear')", "scaled", "hired", 5e-3),
    ("KNeighborsClassifier(7, weights='distance')", "scaled", "hired", 1e-6),
    ("GaussianNB()", "dummies", "hired", 1e-6),
]
ROW_COUNT, ROWS_KEPT = 600, 30


def scores_of(model, rows):
    method = next(name for name in ("predict_proba", "decision_function", "predict") if hasattr(model, name))
    scores = getattr(model, method)(rows)
    return scores[:, 1] if scores.ndim == 2 and scores.shape[1] == 2 else scores


def main():
    expected = []
    with tempfile.TemporaryDirectory() as folder:
        people = pd.read_csv(HERE / "../../../examples/hiring/applicants.csv", nrows=ROW_COUNT)
        people.to_csv(f"{folder}/people.csv", index=False)
        for source, preparation, label, tolerance in CASES:
            script = script_of(source, preparation, label, 7)
            _, model, rows, index = run(script, folder)
            scores = scores_of(model, rows)[:ROWS_KEPT].ravel().round(10).tolist()
            name = f"{source}, {preparation}, for {label}"
            expected.append({"name": name, "script": script, "tolerance": tolerance, "scores": scores})
    (HERE / "fixtures/expected.json").write_text(
        json.dumps({"rowCount": ROW_COUNT, "rows": index[:ROWS_KEPT].tolist(), "cases": expected}) + "\n"
    )


if __name__ == "__main__":
    main()
