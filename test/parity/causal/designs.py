"""Simulated studies with known effects. The first four follow Nie and Wager (2021), set-ups A to D."""

import numpy as np
import pandas as pd
from scipy.special import expit


def softplus(values):
    return np.logaddexp(0, values)


def hard_nuisance(x):
    wave = np.sin(np.pi * x[0] * x[1])
    baseline = wave + 2 * (x[2] - 0.5) ** 2 + x[3] + 0.5 * x[4]
    return np.clip(wave, 0.1, 0.9), baseline, (x[0] + x[1]) / 2


def trial(x):
    baseline = np.maximum(np.maximum(x[0] + x[1], x[2]), 0) + np.maximum(x[3] + x[4], 0)
    return np.full_like(x[0], 0.5), baseline, x[0] + softplus(x[1])


def constant(x):
    return expit(-x[1] - x[2]), 2 * softplus(x[0] + x[1] + x[2]), np.ones_like(x[0])


def unrelated_arms(x):
    first, second = np.maximum(x[0] + x[1] + x[2], 0), np.maximum(x[3] + x[4], 0)
    return 1 / (1 + np.exp(-x[0]) + np.exp(-x[1])), (first + second) / 2, first - second


def step(x):
    return expit(x[2]), x[2] + np.abs(x[3]), 2.0 * (x[0] > 0) - (x[1] > 0.5)


DESIGNS = {design.__name__: design for design in [hard_nuisance, trial, constant, unrelated_arms, step]}


def simulate(name, rows, width, seed):
    """The controls, then the columns d (treatment), y (outcome) and effect (the truth)."""
    random = np.random.default_rng(seed)
    draw = random.uniform if name == "hard_nuisance" else random.normal
    x = draw(size=(width, rows)).round(2)
    chance, baseline, effect = DESIGNS[name](x)
    d = random.binomial(1, chance)
    y = baseline + (d - 0.5) * effect + random.normal(size=rows)
    controls = {f"x{at}": column for at, column in enumerate(x)}
    return pd.DataFrame({**controls, "d": d, "y": y.round(2), "effect": effect.round(2)})


def parts(study):
    return study.filter(regex="^x").to_numpy(), study.d.to_numpy(), study.y.to_numpy()


def row_error(effects, study):
    return float(np.sqrt(np.mean((np.ravel(effects) - study.effect) ** 2)))
