"""Records what lime and Captum say of a small game of parts, with the masks that lime drew."""

import json
from pathlib import Path

import numpy as np
import torch
from captum.attr import FeatureAblation, ShapleyValues
from lime.lime_image import LimeImageExplainer
from lime.lime_text import LimeTextExplainer

PARTS, SAMPLES = 7, 300
random = np.random.default_rng(0)
hidden = random.normal(size=(3, PARTS)).round(3)


def score(masks):
    return 1 / (1 + np.exp(-np.tanh(np.asarray(masks, dtype=float) @ hidden.T).sum(axis=1)))


def record(explain, masks_of):
    """`explain` takes a classifier, and gives lime's explanation of its class 1."""
    masks = []

    def classifier(inputs):
        batch = masks_of(inputs)
        masks.extend(batch)
        return np.column_stack([1 - score(batch), score(batch)])

    found = explain(classifier)
    return {
        "masks": ["".join(str(int(kept)) for kept in mask) for mask in masks[1:]],
        "weights": [weight for _, weight in sorted(found.local_exp[1])],
        "intercept": found.intercept[1],
        "r2": found.score,
    }


words = [f"w{part}" for part in range(PARTS)]
text = record(
    lambda classifier: LimeTextExplainer(bow=False, mask_string="", random_state=0).explain_instance(
        " ".join(words), classifier, num_features=PARTS, num_samples=SAMPLES
    ),
    lambda texts: [[word in each.split() for word in words] for each in texts],
)
image = record(
    lambda classifier: LimeImageExplainer(random_state=0).explain_instance(
        np.ones((1, PARTS, 3)),
        classifier,
        top_labels=None,
        hide_color=0,
        num_samples=SAMPLES,
        segmentation_fn=lambda _: np.arange(PARTS)[None],
    ),
    lambda images: images[:, 0, :, 0],
)
captum = {
    name: method(lambda masks: torch.tensor(score(masks))).attribute(torch.ones(1, PARTS))[0].tolist()
    for name, method in {"occlusion": FeatureAblation, "shap": ShapleyValues}.items()
}
expected = {"hidden": hidden.tolist(), "size": text, "coin": image, **captum}
(Path(__file__).parent / "fixtures" / "expected.json").write_text(json.dumps(expected) + "\n")
