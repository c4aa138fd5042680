"""Saves one scaled perceptron as a pickle and as ONNX, with Captum's attributions to the raw columns."""

import json

import joblib
import numpy as np
import pandas as pd
import torch
from captum.attr import LRP, DeepLiftShap, IntegratedGradients, Saliency
from generate import FIXTURES, export
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn


class Scale(nn.Module):
    def __init__(self, scaler):
        super().__init__()
        self.mean, self.scale = torch.tensor(scaler.mean_).float(), torch.tensor(scaler.scale_).float()

    def forward(self, x):
        return (x - self.mean) / self.scale


def dense(weights, biases):
    layer = nn.Linear(*weights.shape)
    layer.load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(biases)})
    return layer


random = np.random.default_rng(0)
data = pd.DataFrame(
    {
        "age": random.integers(18, 70, 40),
        "income": random.normal(50_000, 15_000, 40).round(2),
        "debt": random.uniform(0, 1, 40).round(3),
    }
)
label = data["income"] / 15_000 - 3 * data["debt"] + data["age"] / 40 > 3
pipeline = make_pipeline(StandardScaler(), MLPClassifier([6, 5], max_iter=3000, random_state=0)).fit(
    data, label
)
data.to_csv(FIXTURES / "loans.csv", index=False)
joblib.dump(pipeline, FIXTURES / "loans.joblib", compress=3)

first, second, last = map(dense, pipeline[1].coefs_, pipeline[1].intercepts_)
scale, layers = Scale(pipeline[0]), nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), last)
whole = nn.Sequential(scale, layers).eval()
raw = torch.tensor(data.to_numpy()).float()
export(whole, raw[:1], FIXTURES / "loans.onnx", dynamo=False)

rows = raw[:3].requires_grad_()
expected = {
    "saliency": Saliency(whole).attribute(rows),
    "integrated-gradients": IntegratedGradients(whole).attribute(rows, raw.mean(0, keepdim=True)),
    "deep-shap": DeepLiftShap(whole).attribute(rows, raw),
    "lrp": LRP(layers).attribute(scale(rows).detach().requires_grad_(), 0),
}
expected = {method: values.tolist() for method, values in expected.items()}
(FIXTURES / "loans.json").write_text(json.dumps({"outputs": whole(rows)[:, 0].tolist(), "values": expected}))
