"""Writes applicants.csv: made-up applicants, and past hiring decisions that favoured golf club members.

Women and men are equally able here. But club members are mostly men, so a model that never sees
gender still learns to prefer men.
"""

from pathlib import Path

import numpy as np
import pandas as pd

COUNT = 6000
random = np.random.default_rng(7)

gender = random.choice(["Female", "Male"], COUNT)
is_man = gender == "Male"
ability = random.normal(size=COUNT)
age = random.integers(22, 61, COUNT)

applicants = pd.DataFrame(
    {
        "gender": gender,
        "age": age,
        "years_experience": random.poisson(6, COUNT),
        "test_score": np.clip(70 + 10 * ability + random.normal(0, 4, COUNT), 0, 100).round().astype(int),
        "interview_score": np.clip(6 + ability + random.normal(0, 1, COUNT), 1, 10).round(1),
        "degree": random.choice(
            ["School", "Bachelor", "Master", "Doctorate"], COUNT, p=[0.2, 0.45, 0.3, 0.05]
        ),
        "golf_club": (random.random(COUNT) < np.where(is_man, 0.62, 0.1)).astype(int),
        "referred": (random.random(COUNT) < np.where(is_man, 0.3, 0.22)).astype(int),
        # Reveals gender too, but played no part in hiring, so it is no proxy.
        "commute_km": random.gamma(4, np.where(is_man, 4.5, 2.8)).round(1),
    }
)

merit = (
    1.3 * ability
    + 0.18 * (applicants.years_experience - 6)
    + applicants.degree.map({"School": -0.5, "Bachelor": 0, "Master": 0.4, "Doctorate": 0.6})
)
favour = 1.4 * applicants.golf_club + 0.7 * applicants.referred
applicants["hired"] = (merit + favour - 1.2 + random.logistic(0, 0.6, COUNT) > 0).astype(int)
applicants.to_csv(Path(__file__).parent / "applicants.csv", index=False)
