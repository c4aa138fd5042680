"""Writes what statsmodels' least squares, with HC3 errors, gives for rates on chances of being in a group."""

import json
from pathlib import Path

import numpy as np
import statsmodels.api as sm

ROWS = 200
random = np.random.default_rng(0)
chances = random.multinomial(100, random.dirichlet([0.5, 0.3, 0.2], ROWS)) / 100
group = np.array([random.choice(3, p=own) for own in chances])
approved = (random.random(ROWS) < np.array([0.7, 0.45, 0.6])[group]).astype(float)
repaid = (random.random(ROWS) < 0.5 + 0.3 * approved).astype(float)
weights = random.integers(1, 6, ROWS) / 2


def fit(values, weights):
    return sm.WLS(values, chances, weights).fit(cov_type="HC3")


def expected(weights):
    everyone = fit(approved, weights)
    share = fit(repaid, weights).params
    rates = fit(approved * repaid, weights).params / share
    # The delta method: a ratio's error is that of the numerator less the ratio times the denominator.
    errors = [fit(repaid * (approved - rate), weights).bse[at] / share[at] for at, rate in enumerate(rates)]
    return {
        "approved": {"means": everyone.params.tolist(), "covariance": everyone.cov_params().tolist()},
        "amongRepaid": {"means": rates.tolist(), "errors": errors},
    }


result = {
    "chances": chances.T.tolist(),
    "approved": approved.astype(int).tolist(),
    "repaid": repaid.astype(int).tolist(),
    "weights": weights.tolist(),
    "plain": expected(np.ones(ROWS)),
    "weighted": expected(weights),
}
(Path(__file__).parent / "fixtures" / "chances.json").write_text(json.dumps(result, separators=(",", ":")))
