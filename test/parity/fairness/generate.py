"""Writes the fairness metrics that Fairlearn, AIF360, scikit-learn, statsmodels and SciPy give."""

import json
from functools import partial
from pathlib import Path

import fairlearn.metrics as fair
import numpy as np
import pandas as pd
from aif360.datasets import BinaryLabelDataset
from aif360.metrics import ClassificationMetric
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, proportions_ztest

ROWS = 600
random = np.random.default_rng(0)


def make_people():
    sex = random.choice(["F", "M"], ROWS)
    race = random.choice(["a", "b", "c"], ROWS, p=[0.5, 0.3, 0.2])
    merit = random.normal(size=ROWS) + 0.6 * (sex == "M") - 0.4 * (race == "b")
    guess = merit + random.normal(size=ROWS) * (0.5 + 0.5 * (race == "c"))
    people = {
        "sex": sex,
        "race": race,
        "weight": random.uniform(0.2, 3, ROWS).round(2),
        "label": (merit + random.normal(size=ROWS) > 0.3).astype(int),
        "score": (1 / (1 + np.exp(-guess))).round(2),
        "amount": (50 + 10 * merit).round(1),
        "estimate": (50 + 8 * guess).round(1),
        "grade": np.digitize(merit, [-0.5, 0.7]),
        "graded": np.digitize(guess, [-0.5, 0.7]),
    }
    return pd.DataFrame(people).assign(decided=lambda frame: (frame.score >= 0.5).astype(int))


def by_group(functions, truth, output, columns, weights):
    frame = fair.MetricFrame(
        metrics=functions,
        y_true=truth,
        y_pred=output,
        sensitive_features=people[columns],
        sample_params={name: {"sample_weight": weights} for name in functions},
    )
    return {name: values.tolist() for name, values in frame.by_group.items()}


def mean_score(label):
    return lambda y, score, sample_weight: np.average(score[y == label], weights=sample_weight[y == label])


def mean_error(y, prediction, sample_weight):
    return np.average(prediction - y, weights=sample_weight)


def of_class(grade):
    return {
        "tpr": partial(metrics.recall_score, labels=[grade], average="macro"),
        "ppv": partial(metrics.precision_score, labels=[grade], average="macro"),
        "selectionRate": partial(fair.selection_rate, pos_label=grade),
    }


def fairlearn_case(columns, weighted):
    weights = people.weight if weighted else pd.Series(np.ones(ROWS))
    rates = {
        "selectionRate": fair.selection_rate,
        "tpr": fair.true_positive_rate,
        "fpr": fair.false_positive_rate,
        "fnr": fair.false_negative_rate,
        "ppv": metrics.precision_score,
        "accuracy": metrics.accuracy_score,
    }
    of_scores = {
        "auc": metrics.roc_auc_score,
        "scoreOfPositives": mean_score(1),
        "scoreOfNegatives": mean_score(0),
    }
    of_amounts = {
        "meanPrediction": fair.mean_prediction,
        "meanError": mean_error,
        "absoluteError": metrics.mean_absolute_error,
    }
    shared = {"sensitive_features": people[columns], "sample_weight": weights}
    gaps = {
        criterion: {
            kind: getattr(fair, f"{name}_{kind}")(people.label, people.decided, **shared)
            for kind in ("difference", "ratio")
        }
        for criterion, name in {
            "demographic-parity": "demographic_parity",
            "equal-opportunity": "equal_opportunity",
            "equalized-odds": "equalized_odds",
            "fpr-parity": "false_positive_rate",
            "fnr-parity": "false_negative_rate",
            "accuracy-parity": "accuracy_score",
        }.items()
    }
    graded = people.grade, people.graded, columns, weights
    return {
        "columns": columns,
        "weighted": weighted,
        "groups": by_group(rates, people.label, people.decided, columns, weights)
        | by_group(of_scores, people.label, people.score, columns, weights),
        "gaps": gaps,
        "regression": by_group(of_amounts, people.amount, people.estimate, columns, weights),
        "classes": [by_group(of_class(grade), *graded) for grade in range(3)],
        "classAccuracy": by_group({"accuracy": metrics.accuracy_score}, *graded)["accuracy"],
    }


def aif360_case(adverse):
    def dataset(column):
        return BinaryLabelDataset(
            df=pd.DataFrame({"sex": (people.sex == "M").astype(int), "y": people[column]}),
            label_names=["y"],
            protected_attribute_names=["sex"],
            favorable_label=int(not adverse),
            unfavorable_label=int(adverse),
        )

    metric = ClassificationMetric(dataset("label"), dataset("decided"), [{"sex": 0}], [{"sex": 1}])
    impact = metric.disparate_impact()
    return {
        "adverse": adverse,
        "theil": [metric.theil_index(), metric.between_all_groups_theil_index()],
        "generalizedEntropy": [
            metric.generalized_entropy_index(),
            metric.between_all_groups_generalized_entropy_index(),
        ],
        "disparateImpact": min(impact, 1 / impact),
        "differences": {
            "demographic-parity": abs(metric.statistical_parity_difference()),
            "equal-opportunity": abs(metric.equal_opportunity_difference()),
            "accuracy-parity": abs(metric.error_rate_difference()),
            # AIF360's positive class is always the favourable one.
            "predictive-parity": abs(
                metric.false_omission_rate_difference()
                if adverse
                else metric.false_discovery_rate_difference()
            ),
        },
    }


def two_by_two(hits, size, other_hits, other_size):
    table = [[hits, size - hits], [other_hits, other_size - other_hits]]
    return {
        "counts": [hits, size, other_hits, other_size],
        "wilson": proportion_confint(hits, size, method="wilson"),
        "newcombe": confint_proportions_2indep(hits, size, other_hits, other_size, method="newcomb"),
        "fisherLess": stats.fisher_exact(table, alternative="less").pvalue,
        "fisher": stats.fisher_exact(table).pvalue,
        "z": proportions_ztest([hits, other_hits], [size, other_size])[0],
    }


def by_sex():
    women, men = (people[people.sex == sex] for sex in "FM")
    false_positives, true_positives, _ = metrics.roc_curve(women.label, women.score, drop_intermediate=False)
    return {
        "ks": stats.ks_2samp(women.estimate, men.estimate).statistic,
        "meanInterval": list(stats.ttest_1samp(women.estimate, 0).confidence_interval()),
        "roc": np.column_stack([false_positives, true_positives]).tolist(),
    }


people = make_people()
tables = [(0, 5, 3, 7), (0, 1, 9, 10), (2, 10, 8, 10), (5, 10, 10, 20), (3, 40, 300, 2000), (48, 80, 56, 70)]
tables += [(4800, 10_000, 51_000, 100_000), (7, 9, 990, 1000)]
expected = {
    "people": people.to_dict("list"),
    "fairlearn": [
        fairlearn_case(columns, w) for columns in (["sex"], ["race"], ["sex", "race"]) for w in (False, True)
    ],
    "aif360": [aif360_case(adverse) for adverse in (False, True)],
    "tables": [two_by_two(*counts) for counts in tables],
    "bySex": by_sex(),
}
(Path(__file__).parent / "fixtures" / "expected.json").write_text(json.dumps(expected, separators=(",", ":")))
