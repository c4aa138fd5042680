"""Times Captum, lime, shap and transformers on DistilBERT, which it also exports for our side."""

import itertools
import random
from pathlib import Path

import shap
import torch
from captum.attr import FeatureAblation, KernelShap, LayerIntegratedGradients, Saliency
from export_text import export
from lime.lime_text import LimeTextExplainer
from timing import best_time, reply, request
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
BATCH = 16

asked = request()
torch.set_num_threads(1)
if not (Path(asked["folder"]) / "model.onnx").exists():
    export(NAME, asked["folder"])
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME).eval().requires_grad_(False)
eager = AutoModelForSequenceClassification.from_pretrained(NAME, attn_implementation="eager").eval()
embedding = model.get_input_embeddings()
short, long, samples = asked["short"], asked["long"], asked["samples"]
words = short.split()
random.seed(0)
table = [" ".join(random.choices(long.split(), k=random.randint(4, 40))) for _ in range(asked["rows"])]


@torch.inference_mode()
def chances(texts):
    """Sorted by length, so that batches need little padding."""
    result = torch.empty(len(texts), 2)
    for batch in itertools.batched(sorted(range(len(texts)), key=lambda at: len(texts[at])), BATCH):
        inputs = tokenizer([str(texts[at]) for at in batch], padding=True, return_tensors="pt")
        result[list(batch)] = model(inputs.input_ids, inputs.attention_mask).logits.softmax(1)
    return result


def of_masks(masks):
    return chances([" ".join(itertools.compress(words, mask)) for mask in masks.tolist()])[:, 1].clone()


def log_odds(logits):
    return logits[:, 1] - logits[:, 0]


def ids_of(text):
    return tokenizer(text, return_tensors="pt").input_ids


def integrated_gradients(text, steps):
    ids = ids_of(text)
    baseline = ids.clone()
    baseline[:, 1:-1] = tokenizer.pad_token_id
    method = LayerIntegratedGradients(lambda ids: log_odds(model(ids).logits), embedding)
    return method.attribute(ids, baseline, n_steps=steps, return_convergence_delta=True)[0][0].sum(-1)


def saliency():
    method = Saliency(lambda embedded: log_odds(model(inputs_embeds=embedded).logits))
    return method.attribute(embedding(ids_of(short)).requires_grad_())[0].sum(-1)


@torch.inference_mode()
def rollout():
    layers = eager(ids_of(short), output_attentions=True).attentions
    product = identity = torch.eye(layers[0].shape[-1])
    for layer in layers:
        product = (layer[0].mean(0) + identity) / 2 @ product
    return product[0]


def partition_shap():
    masker = shap.maskers.Text(tokenizer, mask_token="", collapse_mask_token=True)
    explainer = shap.Explainer(lambda texts: chances(texts)[:, 1].numpy(), masker)
    return explainer([short], max_evals=samples, batch_size=samples, silent=True)


kept = torch.ones(1, len(words))
WORK = {
    "saliency": saliency,
    "short": lambda: integrated_gradients(short, asked["steps"]["short"]),
    "long": lambda: integrated_gradients(long, asked["steps"]["long"]),
    "rollout": rollout,
    "occlusion": lambda: FeatureAblation(of_masks).attribute(kept, perturbations_per_eval=len(words))[0],
    "lime": lambda: LimeTextExplainer(bow=False, mask_string="", random_state=0).explain_instance(
        short, lambda texts: chances(texts).numpy(), num_features=len(words), num_samples=samples
    ),
    "kernel-shap": lambda: KernelShap(of_masks).attribute(
        kept, n_samples=samples, perturbations_per_eval=samples
    ),
    "partition-shap": partition_shap,
    "table": lambda: chances(table)[:, 1],
}
results = {name: best_time(work, asked["runs"].get(name, 1)) for name, work in WORK.items()}
reply(
    table=table,
    times={name: time for name, (time, _) in results.items()},
    values={name: found.tolist() for name, (_, found) in results.items() if name in asked["compared"]},
)
