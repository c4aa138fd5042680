"""Times Captum's Integrated Gradients at the fewest steps that reach an error, as if a user knew them."""

from pathlib import Path

import export_resnet
import export_text
import skimage
import timm.data
import torch
from captum.attr import IntegratedGradients, LayerIntegratedGradients
from PIL import Image
from timing import best_time, reply, request
from transformers import AutoModelForSequenceClassification, AutoTokenizer

TEXT_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
STEPS = [12, 18, 25, 35, 50, 70, 100, 140, 200]

asked = request()
torch.set_num_threads(1)


def first_within(errors, run, change):
    """One timing for each error. The most steps where none reaches it, which flatters Captum."""
    tried = []
    for steps in STEPS:
        time, values = best_time(lambda: run(steps), 1)  # noqa: B023
        tried.append({"steps": steps, "time": time, "error": abs(float(values.sum()) / change - 1)})
        if tried[-1]["error"] <= min(errors):
            break
    return [next((each for each in tried if each["error"] <= error), tried[-1]) for error in errors]


def texts(folder, sentences, errors):
    if not (Path(folder) / "model.onnx").exists():
        export_text.export(TEXT_MODEL, folder)
    tokenizer = AutoTokenizer.from_pretrained(TEXT_MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(TEXT_MODEL).eval().requires_grad_(False)

    def log_odds(ids):
        return model(ids).logits.diff()[:, 0]

    def timed(text):
        ids = tokenizer(text, return_tensors="pt").input_ids
        baseline = ids.clone()
        baseline[:, 1:-1] = tokenizer.pad_token_id
        method = LayerIntegratedGradients(log_odds, model.get_input_embeddings())
        change = float(log_odds(ids) - log_odds(baseline))
        return first_within(errors, lambda steps: method.attribute(ids, baseline, n_steps=steps), change)

    return [timed(text) for text in sentences]


def images(folder, names, errors):
    model = export_resnet.load()
    if not (Path(folder) / "model.onnx").exists():
        export_resnet.export(model, Path(folder))
    model.requires_grad_(False)
    transform = timm.data.create_transform(**timm.data.resolve_data_config({}, model=model))

    def timed(path):
        image = transform(Image.open(path).convert("RGB"))[None]
        target = int(model(image).argmax())
        change = float((model(image) - model(0 * image))[0, target])

        def run(steps):
            return IntegratedGradients(model).attribute(
                image, 0, target, n_steps=steps, internal_batch_size=4
            )

        return {"path": str(path), "target": target, "timings": first_within(errors, run, change)}

    return [timed(Path(skimage.data_dir) / name) for name in names]


reply(texts=texts(**asked["texts"]), images=images(**asked["images"]))
