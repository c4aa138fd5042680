"""Records scikit-learn's train_test_split over many sizes, seeds and class balances."""

import json
from pathlib import Path

import numpy as np
from sklearn.model_selection import train_test_split

random = np.random.default_rng(0)
SIZES = [(None, None), (0.2, None), (1 / 3, None), (None, 0.7), (0.3, 0.5), (7, None), (None, 11), (6, 0.5)]
cases = []
for number in range(120):
    count = int(random.integers(24, 70))
    test, train = SIZES[number % len(SIZES)]
    seed = int(random.choice([0, 42, 2**31, 2**32 - 1, random.integers(10**6)]))
    # Classes of equal size tie for the last places, which scikit-learn settles at random.
    classes = random.permutation(np.arange(count) % random.integers(2, 6)).tolist() if number % 3 else None
    parts = train_test_split(
        range(count), test_size=test, train_size=train, random_state=seed, stratify=classes
    )
    cases.append(
        {"count": count, "test": test, "train": train, "seed": seed, "classes": classes, "parts": parts}
    )

output = Path(__file__).parent / "fixtures" / "splits.json"
output.write_text(json.dumps(cases, separators=(",", ":")))
