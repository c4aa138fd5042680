"""Small pandas and scikit-learn scripts of the kinds that people write, on a table as untidy as theirs."""

import numpy as np
import pandas as pd

IMPORTS = """import joblib
import numpy as np
import pandas as pd
import lightgbm as lgb
import xgboost as xgb
from sklearn import calibration, compose, ensemble, impute, linear_model, model_selection, naive_bayes
from sklearn import neighbors, neural_network, pipeline, preprocessing, svm, tree, utils"""

READS = [""] * 5 + [
    ", na_values='?'",
    ", na_values=['?', ' ']",
    ", keep_default_na=False, na_values=['']",
    ", dtype={'zip': str}",
    ", dtype={'kids': 'category'}",
    ", thousands=','",
]
CLEANING = [
    "df = df.dropna()",
    "df = df.dropna(subset=['debt'])",
    "df = df.dropna().reset_index(drop=True)",
    "df = df.drop_duplicates(subset=['age', 'city', 'kids', 'home'])",
    "df = df[df.age >= 21]",
    "df = df[df.hours != '?']",
    "df = df[df.charges != ' ']",
    "df = df.replace('?', np.nan).dropna(subset=['hours'])",
    "df = df[df.debt < df.debt.quantile(0.95)]",
    "df = df[~(df.debt > 25)]",
    "df = df[df.home != 'other']",
    "df = df.query('age < 75 and income > 12')",
    "df['home'] = df.home.astype(str).str.strip()",
    "df['home'] = df.home.fillna('unknown')",
    "df['debt'].fillna(df['debt'].mean(), inplace=True)",
    "df.fillna({'debt': 0}, inplace=True)",
    "df = df.sample(frac=1, random_state=3)",
    "df = df.sort_values('id', ascending=False).reset_index(drop=True)",
]
COLUMNS = [
    "df.debt / df.income",
    "df.debt.fillna(df.debt.median())",
    "df.debt.fillna(df.groupby('city').debt.transform('mean'))",
    "df.debt.isna().astype(int)",
    "df.debt.clip(upper=15)",
    "df.debt.apply(lambda x: max(5, x))",
    "df.debt.apply(lambda x: min(x, 12))",
    "df.debt.apply(lambda x: 1 if x > 10 else 0)",
    "df.debt.apply(lambda x: 0 if not x else 1)",
    "df.debt.astype(bool).astype(int)",
    "np.maximum(df.debt, 8)",
    "np.where(df.debt <= 10, 0, 1)",
    "np.log1p(df.income)",
    "df.income.round(-1)",
    "df.income.round(1)",
    "df.income // 7",
    "df.income.astype(int)",
    "df.income - np.mean(df.debt)",
    "df.debt.fillna(np.nanmedian(df.debt))",
    "(df.income - df.income.mean()) / df.income.std()",
    "df.income.astype('float32') * 1.1",
    "df.income.astype('float32') / df.age.astype('float32')",
    "df.age.astype('int8') * 3",
    "(df.age * 4).astype('uint8')",
    "((df.age > 40) + (df.income > 40)).astype(int)",
    "((df.age > 40) * 1 + (df.income > 40)).astype(int)",
    "df[['debt', 'income']].sum(axis=1)",
    "df[['debt', 'income']].mean(axis=1)",
    "pd.to_numeric(df.charges, errors='coerce')",
    "pd.to_numeric(df.pay, errors='coerce').fillna(0)",
    "df.pay.str.replace(',', '').astype(float)",
    "df.charges.replace(' ', 0).astype(float)",
    "df.hours.replace('?', np.nan).astype(float)",
    "df.hours.isna().astype(int)",
    "preprocessing.LabelEncoder().fit_transform(df.hours)",
    "preprocessing.LabelEncoder().fit_transform(df.home.astype(str))",
    "preprocessing.LabelEncoder().fit_transform(df.city)",
    "df.zip.astype(str).str.startswith('0').astype(int)",
    "df.home.astype('category').cat.codes",
    "df.kids.astype('category').cat.codes",
    "pd.Categorical(df.home, categories=['rent', 'loan', 'own']).codes",
    "pd.factorize(df.city)[0]",
    "df.home.map({'own': 2, 'loan': 1, 'rent': 0})",
    "df.city.map(df.city.value_counts())",
    "df.home.str.contains('own', na=True).astype(int)",
    "df.home.str.contains('o', na=False).astype(int)",
    "np.where(df.home.str.startswith('o'), 1, 0)",
    "df.home.apply(lambda text: 1 if 'n' in str(text) else 0)",
    "(df.home != 'own').astype(int)",
    "pd.cut(df.age, [0, 25, 45, 100], labels=False)",
    "pd.cut(df.age, [0, 5, 30, 100]).cat.codes",
    "pd.Categorical(pd.cut(df.age, [0, 30, 55, 100], labels=['young', 'mid', 'old'])).codes",
    "preprocessing.LabelEncoder().fit_transform(pd.cut(df.age, [0, 5, 30, 100]))",
    "preprocessing.LabelEncoder().fit_transform(pd.cut(df.age, [0, 30, 55, 100], labels=['y', 'm', 'o']))",
    "pd.qcut(df.income, 4, labels=False)",
    "pd.DataFrame(preprocessing.MinMaxScaler().fit_transform(df[['income']]))[0]",
    "pd.Series(df.income.values)",
    "df[df.age > 30].income",
]
TEXTS = ["city", "home", "race", "band"]
BANDS = [
    "pd.cut(df.age, [0, 10, 30, 55, 100], labels=['child', 'young', 'mid', 'old'])",
    "pd.cut(df.income, [0, 5, 30, 1000])",
    "np.where(df.age > 45, 'older', 'younger')",
]
SPLITS = [
    "",
    "",
    ", stratify=y",
    ", stratify=df.race",
    ", stratify=pd.cut(df.age, [0, 5, 30, 55, 100])",
]
SCALERS = ["StandardScaler()", "StandardScaler()", "MinMaxScaler()", "RobustScaler()"]
BALANCED = ", sample_weight=utils.class_weight.compute_sample_weight('balanced', y_train)"
SAME_FOREST = "ensemble.RandomForestClassifier(20, max_depth=6)"
# For each family: whether it takes gaps, and ways to make it, with any further arguments of fit.
MODELS = {
    "decision tree": (
        True,
        [
            "tree.DecisionTreeClassifier()",
            "tree.DecisionTreeClassifier(max_depth=5, class_weight='balanced')",
        ],
    ),
    "forest": (
        True,
        [
            "ensemble.RandomForestClassifier(20, random_state=0)",
            "ensemble.RandomForestClassifier(20, max_depth=4, class_weight='balanced')",
            ("ensemble.RandomForestClassifier(20, min_samples_leaf=5, max_samples=0.7)", BALANCED),
            "ensemble.ExtraTreesClassifier(20)",
            f"model_selection.GridSearchCV({SAME_FOREST}, {{'min_samples_leaf': [1, 5]}}, cv=2)",
            f"calibration.CalibratedClassifierCV({SAME_FOREST}, cv=3)",
        ],
    ),
    "gradient boosting": (
        False,
        [
            "ensemble.GradientBoostingClassifier(n_estimators=30)",
            "ensemble.GradientBoostingClassifier(n_estimators=30, subsample=0.7)",
            "ensemble.GradientBoostingClassifier(n_estimators=60, n_iter_no_change=10)",
            "ensemble.GradientBoostingRegressor(n_estimators=30)",
            "ensemble.HistGradientBoostingClassifier(max_iter=30, class_weight='balanced')",
            "ensemble.HistGradientBoostingClassifier(max_iter=30, early_stopping=True)",
        ],
    ),
    "XGBoost": (
        True,
        [
            "xgb.XGBClassifier(n_estimators=30)",
            "xgb.XGBClassifier(n_estimators=30, max_depth=3, scale_pos_weight=3)",
            "xgb.XGBClassifier(n_estimators=30, subsample=0.8, colsample_bytree=0.8)",
            ("xgb.XGBClassifier(n_estimators=30, max_depth=4)", BALANCED),
            ("xgb.XGBClassifier(early_stopping_rounds=5)", ", eval_set=[(X_train, y_train)], verbose=False"),
            "xgb.XGBRegressor(n_estimators=30)",
        ],
    ),
    "LightGBM": (
        True,
        [
            "lgb.LGBMClassifier(n_estimators=30, verbose=-1)",
            "lgb.LGBMClassifier(n_estimators=30, class_weight='balanced', verbose=-1)",
            "lgb.LGBMClassifier(n_estimators=30, subsample=0.8, subsample_freq=1, verbose=-1)",
        ],
    ),
    "linear": (
        False,
        [
            "linear_model.LogisticRegression()",
            "linear_model.LogisticRegression(max_iter=2000)",
            "linear_model.LogisticRegression(C=0.1, class_weight='balanced', max_iter=2000)",
            "linear_model.LogisticRegression(solver='liblinear')",
            ("linear_model.LogisticRegression(max_iter=2000)", BALANCED),
            "linear_model.LinearRegression()",
            "linear_model.Ridge(alpha=10)",
        ],
    ),
    "run in Python": (
        False,
        ["neighbors.KNeighborsClassifier()", "svm.SVC(probability=True)", "naive_bayes.GaussianNB()"],
    ),
    "no record": (False, ["neural_network.MLPClassifier((8,), max_iter=30)"]),
}


def make_people(random, count):
    age, income = random.integers(17, 80, count), np.round(random.lognormal(3.6, 0.5, count), 2)
    debt, hours = np.round(random.gamma(2, 5, count), 1), random.integers(5, 60, count)
    home = random.choice(["own", "rent", "loan", "other"], count, p=[0.4, 0.3, 0.25, 0.05])
    kids = random.choice([0, 1, 2, 3, 10], count)
    risk = 0.03 * (40 - income) + 0.08 * debt + 0.02 * (45 - age) + (home == "rent") + 0.1 * kids - hours / 30

    def with_marks(values, mark, share):
        return pd.Series(values).astype(object).mask(random.random(count) < share, mark)

    return pd.DataFrame(
        {
            "id": np.arange(count),
            "race": random.choice(["Asian", "Black", "White"], count),
            "age": age,
            "income": income,
            "debt": with_marks(debt, np.nan, 0.08),
            "home": with_marks(home, np.nan, 0.06),
            "city": random.choice(["Lyon", "Oslo", "Pune", "Quito", "Riga", "Suva", "Turin"], count),
            "kids": kids,
            "hours": with_marks(hours, "?", 0.04),
            "charges": with_marks(np.round(income * 31.7, 2), " ", 0.02),
            "pay": [f"{round(value * 25):,}" for value in income],
            "zip": random.choice(["00501", "02134", "10001", "94105"], count),
            "default": (risk + random.logistic(size=count) > 0).astype(int),
        }
    )


def write_script(random):
    """A script's family of model, and its lines. It may well fail in Python."""

    def pick(options):
        return options[random.integers(len(options))]

    def some(options, least, most):
        return [
            options[at] for at in random.choice(len(options), random.integers(least, most + 1), replace=False)
        ]

    family = pick([*MODELS, "forest", "XGBoost", "XGBoost", "linear"])
    takes_gaps, makers = MODELS[family]
    maker, fit_arguments = maker if isinstance(maker := pick(makers), tuple) else (maker, "")
    made = {f"v{at}": code for at, code in enumerate(some(COLUMNS, 1, 3))}
    numbers, texts = [*some(["age", "income", "debt"], 1, 3), *made], some(TEXTS, 0, 3)
    lines = [IMPORTS, f"df = pd.read_csv('people.csv'{pick(READS)})", *some(CLEANING, 0, 2)]
    lines += [f"df['{name}'] = {code}" for name, code in {**made, "band": pick(BANDS)}.items()]
    if not takes_gaps or random.random() < 0.2:
        lines.append(f"df[{numbers}] = df[{numbers}].fillna({pick(['0', f'df[{numbers}].median()'])})")
    lines += [f"X = df[{numbers + texts}]", "y = df['default']"]

    scaler, style = f"preprocessing.{pick(SCALERS)}", pick(["dummies", "dummies", "columns", "pipeline"])
    encoder = pick(["OneHotEncoder(handle_unknown='ignore')", "OrdinalEncoder(encoded_missing_value=-1)"])
    steps = f"(preprocessing.{encoder}, {texts}), ({pick([scaler, repr('passthrough')])}, {numbers})"
    columns = f"compose.make_column_transformer({steps}{pick(['', ', sparse_threshold=0.9'])})"
    if style == "dummies":
        cast = pick(["", "", ".values", ".astype('float32')", ".astype(float)"])
        lines.append(f"X = pd.get_dummies(X{pick(['', ', drop_first=True', ', dummy_na=True'])}){cast}")
    elif style == "columns":
        lines.append(f"X = {columns}.fit_transform(X)")
    split = f"test_size={pick([0.2, 0.3])}, random_state={pick([0, 42, 2024])}{pick(SPLITS)}"
    lines.append(f"X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y, {split})")

    scaling = pick(["", "", "apart", "saved", "inside"]) if style == "dummies" else ""
    if scaling in ("apart", "saved"):
        lines += [
            f"scaler = {scaler}",
            "X_train = scaler.fit_transform(X_train)",
            "X_test = scaler.transform(X_test)",
        ]
    if scaling == "saved":
        lines.append("joblib.dump(scaler, 'scaler.joblib')")
    if style == "pipeline" or scaling == "inside":
        maker, fit_arguments = (
            f"pipeline.make_pipeline({columns if style == 'pipeline' else scaler}, {maker})",
            "",
        )
    lines += [
        f"model = {maker}",
        f"model.fit(X_train, y_train{fit_arguments})",
        "joblib.dump(model, 'model.joblib')",
    ]
    return family, lines
