"""Writes made-up people, with what scikit-learn, AIF360 and statsmodels say of them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from aif360.sklearn.metrics import consistency_score
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler, TargetEncoder

COUNT = 3000
random = np.random.default_rng(1)
group = random.integers(2, size=COUNT)
towns = np.array(list("abcdefgh"))
zigzag = np.tile([0.2, 0.05], 4)
people = pd.DataFrame(
    {
        "shifted": (random.normal(size=COUNT) + group).round(6),
        "widened": (random.normal(size=COUNT) * (1 + 2 * group)).round(6),
        "noise": random.normal(size=COUNT).round(6),
        "town": np.where(
            group, random.choice(towns, COUNT, p=zigzag), random.choice(towns, COUNT, p=zigzag[::-1])
        ),
    }
)
numbers = people.drop(columns="town")
outcome = (people.shifted + people.noise + random.logistic(0, 0.5, COUNT) > 0.5).astype(int)
pay = (2 * people.shifted + people.noise - 0.8 * group + random.normal(size=COUNT)).round(6)
# Indicators of this size put two different towns at a distance of 1.
indicators = pd.get_dummies(people.town).to_numpy() / np.sqrt(2)
standardised = StandardScaler().fit_transform(numbers)
spaces = {
    "raw": numbers.to_numpy(),
    "mixed": np.hstack([standardised, indicators]),
    "weighted": np.hstack([standardised * [3, 0.5, 1], 2 * indicators]),
}


def reveals(name):
    """Each fold is ranked by the group's share in each bin of the other folds."""
    binning = [] if name == "town" else [KBinsDiscretizer(32, encode="ordinal")]
    encoder = make_pipeline(*binning, TargetEncoder(smooth=1))
    folds = np.arange(COUNT) % 5
    column = people[[name]]
    aucs = []
    for fold in range(5):
        shares = encoder.fit(column[folds != fold], group[folds != fold]).transform(column[folds == fold])
        aucs.append(roc_auc_score(group[folds == fold], shares))
    return np.mean(aucs)


booster = HistGradientBoostingClassifier(max_depth=3, random_state=0)
regression = sm.OLS(pay.to_numpy(), sm.add_constant(np.column_stack([group, numbers]))).fit()
expected = {
    "columns": people.assign(group=group, outcome=outcome, pay=pay).to_dict("list"),
    "reveals": {name: reveals(name) for name in people},
    "together": cross_val_score(
        booster, people.astype({"town": "category"}), group, scoring="roc_auc"
    ).mean(),
    "payGap": -regression.params[1],
    "consistency": [
        {"space": name, "neighbours": k, "value": consistency_score(points, outcome, k)}
        for name, points in spaces.items()
        for k in (2, 5, 20)
    ],
}
(Path(__file__).parent / "fixtures" / "people.json").write_text(json.dumps(expected, separators=(",", ":")))
