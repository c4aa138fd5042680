"""Records SciPy's two-sample tests on small made-up samples."""

import json
from pathlib import Path

import numpy as np
from scipy import stats

random = np.random.default_rng(3)


def numbers(shift, decimals):
    reference, current = (
        random.normal(0, 1, 300).round(decimals),
        random.normal(shift, 1, 200).round(decimals),
    )
    statistic = stats.ks_2samp(reference, current).statistic
    p = stats.kstwobign.sf(statistic * np.sqrt(300 * 200 / 500))
    return {"reference": reference.tolist(), "current": current.tolist(), "statistic": statistic, "p": p}


def categories(shares):
    reference, current = (
        random.choice(list("abc"), 300, p=[0.5, 0.3, 0.2]),
        random.choice(list("abc"), 200, p=shares),
    )
    counts = np.array([[np.sum(sample == level) for level in "abc"] for sample in (reference, current)])
    test = stats.chi2_contingency(counts, correction=False)
    # The index is the symmetrised Kullback-Leibler divergence.
    psi = stats.entropy(*counts) + stats.entropy(*counts[::-1])
    return {
        "reference": reference.tolist(),
        "current": current.tolist(),
        "statistic": test.statistic,
        "p": test.pvalue,
        "psi": psi,
    }


cases = [
    numbers(0, 3),
    numbers(0.5, 3),
    numbers(0.3, 0),
    categories([0.5, 0.3, 0.2]),
    categories([0.3, 0.3, 0.4]),
]
(Path(__file__).parent / "fixtures" / "scipy.json").write_text(json.dumps(cases) + "\n")
