"""Writes fixtures/fronts.json: Fairlearn's accuracy and gap on held-out rows of Adult and COMPAS.

Takes the folder with the data. Both sides learn a logistic regression from the same columns and rows.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from fairlearn import metrics, reductions
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

CRITERIA = {
    "demographic-parity": ("demographic_parity", reductions.DemographicParity),
    "equal-opportunity": ("true_positive_rate_parity", reductions.TruePositiveRateParity),
    "equalized-odds": ("equalized_odds", reductions.EqualizedOdds),
}
STUDIES = {
    "adult.csv": {
        "label": "income",
        "positive": ">50K",
        "protected": "sex",
        "groups": ["Female", "Male"],
        "features": "age workclass education_num marital_status occupation relationship capital_gain hours_per_week",
    },
    "compas.csv": {
        "label": "two_year_recid",
        "positive": "1",
        "protected": "race",
        "groups": ["African-American", "Caucasian", "Hispanic"],
        "features": "sex age juv_fel_count juv_misd_count juv_other_count priors_count c_charge_degree",
    },
}


def fronts(frame, label, positive, protected, groups, features):
    frame = frame[frame[protected].isin(groups)].reset_index(drop=True)
    x = pd.get_dummies(frame[features.split()]).astype(float)
    numbers = frame[features.split()].select_dtypes("number").columns
    x[numbers] = StandardScaler().fit_transform(x[numbers])
    y, group = (frame[label].astype(str) == positive).astype(int), frame[protected]
    test = frame.index % 3 == 0
    training = {"X": x[~test], "y": y[~test], "sensitive_features": group[~test]}
    learner = LogisticRegression(max_iter=1000)
    for criterion, (name, moment) in CRITERIA.items():
        optimizer = ThresholdOptimizer(estimator=learner, constraints=name, predict_method="predict_proba")
        optimizer.fit(**training)
        grid = reductions.GridSearch(learner, moment(), grid_size=21).fit(**training)
        gradient = reductions.ExponentiatedGradient(learner, moment()).fit(**training)
        decisions = [
            (
                "ThresholdOptimizer",
                optimizer.predict(x[test], sensitive_features=group[test], random_state=0),
            ),
            ("ExponentiatedGradient", gradient.predict(x[test], random_state=0)),
            *(("GridSearch", each.predict(x[test])) for each in grid.predictors_),
        ]
        measure = getattr(metrics, f"{criterion.replace('-', '_')}_difference")
        yield (
            criterion,
            [
                {
                    "by": by,
                    "accuracy": round((decided == y[test]).mean(), 5),
                    "difference": round(measure(y[test], decided, sensitive_features=group[test]), 5),
                }
                for by, decided in decisions
            ],
        )


folder = Path(sys.argv[1])
results = {
    file: {**study, "fronts": dict(fronts(pd.read_csv(folder / file), **study))}
    for file, study in STUDIES.items()
}
(Path(__file__).parent / "fixtures" / "fronts.json").write_text(json.dumps(results) + "\n")
