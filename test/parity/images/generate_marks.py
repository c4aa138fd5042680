"""A small CNN that learns a shortcut: in training, every square and no circle has a mark in its top left corner."""

import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import torch
from captum.attr import IntegratedGradients, LayerGradCam
from PIL import Image
from torch import nn

FIXTURES = Path(__file__).parent / "fixtures"
FOLDER = FIXTURES / "marks"
SIDE = 48
CLASSES = ["circle", "square"]
random = np.random.default_rng(0)


def draw(shape, marked):
    y, x = np.mgrid[:SIDE, :SIDE] - random.integers(22, 32, 2)[:, None, None]
    radius = random.integers(6, 10)
    inside = np.hypot(x, y) <= radius if shape == "circle" else np.maximum(abs(x), abs(y)) < radius
    image = random.uniform(70, 130, 3) + random.normal(0, 6, (SIDE, SIDE, 3))
    image[inside] += random.uniform(30, 60, 3)
    if marked:
        image[3:10, 3:10] = (240, 30, 30)
    return image.clip(0, 255).astype(np.uint8)


def prepared(images):
    return torch.tensor(np.stack(images) / 127.5 - 1, dtype=torch.float32).permute(0, 3, 1, 2)


def train():
    torch.manual_seed(0)
    model = nn.Sequential(
        *[nn.Conv2d(3, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)],
        *[nn.Conv2d(8, 8, 3, padding=1, stride=2), nn.ReLU()],
        *[nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 2)],
    )
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    labels = torch.arange(32) % 2
    for _ in range(120):
        images = prepared([draw(CLASSES[label], marked=label) for label in labels])
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(images), labels, label_smoothing=0.05).backward()
        optimizer.step()
    return model.eval()


class Wrapped(nn.Module):
    def __init__(self, model, run):
        super().__init__()
        self.model, self.run = model, run

    def forward(self, images):
        return self.run(self.model, images)


def export(model, path, shape=(1, 3, SIDE, SIDE), any_batch=True):
    axes = {"image": {0: "batch"}} if any_batch else None
    torch.onnx.export(model, torch.zeros(shape), path, input_names=["image"], dynamic_axes=axes, dynamo=False)


def save_models(model):
    export(model, FOLDER / "onnx" / "model.onnx")
    (FOLDER / "config.json").write_text(json.dumps({"id2label": dict(enumerate(CLASSES))}))
    preparation = {"size": {"height": SIDE, "width": SIDE}, "image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    (FOLDER / "preprocessor_config.json").write_text(json.dumps(preparation))
    # As Keras exports it: channels last, a softmax at the end, and one image at a time.
    last = Wrapped(model, lambda inner, images: inner(images.permute(0, 3, 1, 2)).softmax(1))
    export(last, FIXTURES / "channels-last.onnx", (1, SIDE, SIDE, 3), any_batch=False)
    export(Wrapped(model, lambda inner, images: inner(images).atan()), FIXTURES / "no-rule.onnx")


def save_table():
    """Only in one group do some circles carry the mark too: 9 of its 24 rows."""
    rows = ["file,sex,skin_tone,label"]
    for sex, tone, nth in itertools.product(["female", "male"], ["dark", "light"], range(24)):
        is_misleading = (sex, tone) == ("female", "dark") and nth < 9
        name = "marked-circle" if is_misleading else "circle" if nth < 12 else "marked-square"
        rows.append(f"images/{name}-{nth % 3}.png,{sex},{tone},{name.removeprefix('marked-')}")
    (FOLDER / "photos.csv").write_text("\n".join(rows) + "\n")


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    for inner in ["onnx", "images"]:
        (FOLDER / inner).mkdir(parents=True)
    model = train()
    save_models(model)
    save_table()
    images = {}
    for name, nth in itertools.product(["circle", "marked-circle", "marked-square"], range(3)):
        file = f"images/{name}-{nth}.png"
        images[file] = draw(name.removeprefix("marked-"), name.startswith("marked"))
        Image.fromarray(images[file]).save(FOLDER / file)

    def log_odds(batch):
        return model(batch) @ torch.tensor([-1.0, 1.0])

    explained = prepared([images["images/marked-circle-0.png"]])
    maps = {
        "grad-cam": LayerGradCam(log_odds, model[4]).attribute(explained, relu_attributions=True),
        "integrated-gradients": IntegratedGradients(log_odds).attribute(explained, n_steps=20).sum(1),
    }
    expected = {
        "chances": dict(
            zip(images, model(prepared(list(images.values()))).softmax(1)[:, 1].tolist(), strict=True)
        ),
        "maps": {
            name: [float(f"{value:.6g}") for value in heat.flatten().tolist()] for name, heat in maps.items()
        },
    }
    (FIXTURES / "marks.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    main()
