"""Exports a Hugging Face classifier or masked language model as a user would: export_text.py NAME FOLDER."""

import sys
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForMaskedLM, AutoModelForSequenceClassification, AutoTokenizer


def export(name, folder):
    masked = AutoConfig.from_pretrained(name).architectures[0].endswith("MaskedLM")
    model = (AutoModelForMaskedLM if masked else AutoModelForSequenceClassification).from_pretrained(name)
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.save_pretrained(folder)
    model.config.save_pretrained(folder)
    example = tokenizer(["A short text.", "And a somewhat longer one."], padding=True, return_tensors="pt")
    sizes = {0: "batch", 1: "tokens"}
    torch.onnx.export(
        model.eval(),
        (example.input_ids, example.attention_mask),
        Path(folder) / "model.onnx",
        input_names=["input_ids", "attention_mask"],
        output_names=["logits"],
        dynamic_shapes=(sizes, sizes),
    )


if __name__ == "__main__":
    export(*sys.argv[1:])
