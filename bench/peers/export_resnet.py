"""Exports timm's ResNet-18 to ONNX, with its preparation and class names, into the folder given."""

import json
import sys
from pathlib import Path

import timm
import torch
from timm.data import ImageNetInfo

NAME = "timm/resnet18.a1_in1k"


def load() -> torch.nn.Module:
    return timm.create_model(f"hf_hub:{NAME}", pretrained=True).eval()


def export(model: torch.nn.Module, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        model,
        (torch.zeros(2, *model.pretrained_cfg["input_size"]),),
        folder / "model.onnx",
        input_names=["pixel_values"],
        output_names=["logits"],
        dynamic_shapes=({0: torch.export.Dim("batch")},),
        external_data=False,
        verbose=False,
    )
    names = ImageNetInfo()
    config = {
        "pretrained_cfg": model.pretrained_cfg,
        "label_names": [names.index_to_description(index) for index in range(model.num_classes)],
    }
    (folder / "config.json").write_text(json.dumps(config))


if __name__ == "__main__":
    export(load(), Path(sys.argv[1]))
