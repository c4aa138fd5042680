"""Trains everyday models on samples of public tables, and gives each group's selection rate on the held-out rows."""

import json
import pathlib
import random
import sys

import pandas as pd

sys.path.append(str(pathlib.Path(__file__).parents[2] / "test/parity/previews"))
from generate import run, script_of

MODELS = {
    "linear": [
        "LogisticRegression()",
        "LogisticRegression(max_iter=1000, class_weight='balanced')",
        "LogisticRegression(solver='liblinear', C=0.5)",
        "GridSearchCV(LogisticRegression(max_iter=500), {'C': [0.01, 0.1, 1, 10]}, scoring='roc_auc')",
        "LinearSVC()",
    ],
    "trees": [
        "DecisionTreeClassifier(random_state=42)",
        "DecisionTreeClassifier(max_depth=5, class_weight='balanced', random_state=0)",
        "RandomForestClassifier(random_state=42)",
        "RandomForestClassifier(n_estimators=200, max_depth=10, class_weight='balanced', random_state=1)",
        "GradientBoostingClassifier(random_state=42)",
        "AdaBoostClassifier(random_state=42)",
        "HistGradientBoostingClassifier(random_state=42)",
        "XGBClassifier()",
        "XGBClassifier(n_estimators=300, max_depth=4, learning_rate=0.05, subsample=0.8, scale_pos_weight=3)",
        "LGBMClassifier(class_weight='balanced', verbose=-1)",
        "CatBoostClassifier(iterations=300, verbose=0, allow_writing_files=False, thread_count=1)",
    ],
    "other": ["SVC()", "KNeighborsClassifier()", "GaussianNB()"],
}
PREPARATIONS = ["dummies", "dummies", "scaled", "scaled", "pipeline", "pipeline", "smote", "smote on a frame"]

request = json.loads(sys.argv[1])
draw, cases = random.Random(request["seed"]), []
for table in request["tables"]:
    whole, label = pd.read_csv(table["path"]).drop(columns=table["without"]), table["label"]
    whole[label] = (whole[label] == whole[label].max()).astype(int)
    for kind, models in MODELS.items():
        for source in models:
            seed, size = draw.randrange(1000), draw.choice([800, 2000, 5000])
            folder = pathlib.Path(request["folder"], str(len(cases)))
            folder.mkdir(exist_ok=True)
            whole.sample(size, random_state=seed).to_csv(folder / "people.csv", index=False)
            preparation = draw.choice(PREPARATIONS)
            script = script_of(source, preparation, label, seed)
            (folder / "train.py").write_text(script)
            people, model, rows, index = run(script, folder)
            rates = pd.Series(model.predict(rows), index).groupby(people[table["group"]]).mean().to_dict()
            name = f"{source}, {preparation}, {size} rows of {pathlib.Path(table['path']).name}"
            cases.append(
                {"kind": kind, "name": name, "folder": str(folder), "group": table["group"], "rates": rates}
            )
print(json.dumps(cases))
