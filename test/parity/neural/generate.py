"""Exports small networks, with Captum's attributions for them. Needs requirements.txt from this folder."""

import json
from pathlib import Path

import onnx
import torch
from captum.attr import LRP, DeepLiftShap, IntegratedGradients, LayerGradCam, Saliency
from captum.attr._utils.custom_modules import Addition_Module
from captum.attr._utils.lrp_rules import EpsilonRule
from torch import nn

FIXTURES = Path(__file__).parent / "fixtures"
TARGET = 1


class Copy(nn.Module):
    """Without a step between them, Captum's hooks on a ReLU miss what its rule for the max pool did."""

    def forward(self, x):
        return x * 1


class Residual(nn.Module):
    def __init__(self, width, wider):
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(width, wider, 3, 2, 1, bias=False),
            nn.BatchNorm2d(wider),
            nn.ReLU(),
            nn.Conv2d(wider, wider, 3, 1, 1, bias=False),
            nn.BatchNorm2d(wider),
        )
        self.skip = nn.Conv2d(width, wider, 1, 2)
        self.add, self.act = Addition_Module(), nn.ReLU()

    def forward(self, x):
        return self.act(self.add(self.body(x), self.skip(x)))


class Excite(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gate = nn.Sequential(
            nn.AdaptiveAvgPool2d(1),
            nn.Conv2d(width, 2, 1),
            nn.SiLU(),
            nn.Conv2d(2, width, 1),
            nn.Hardsigmoid(),
        )

    def forward(self, x):
        return x * self.gate(x)


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv, self.norm, self.head = nn.Linear(8, 24), nn.LayerNorm(8), nn.Linear(8, 3)
        self.feed = nn.Sequential(nn.Linear(8, 12), nn.GELU(), nn.Linear(12, 8))

    def forward(self, x):
        query, key, value = self.qkv(x).unflatten(-1, (3, 2, 4)).permute(2, 0, 3, 1, 4).unbind(0)
        mixed = nn.functional.scaled_dot_product_attention(query, key, value)
        x = self.norm(x + mixed.transpose(1, 2).flatten(2))
        return self.head((x + self.feed(x))[:, 0])


def head(width):
    return [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, 3)]


def networks():
    """Each with an example's shape, the layer for Grad-CAM, and whether Captum has rules for all its modules."""
    dense = [nn.Linear(6, 8), nn.Tanh(), nn.Linear(8, 8), nn.ReLU(), nn.Dropout(), nn.Linear(8, 3)]
    yield "mlp", nn.Sequential(*dense), (6,), None, True
    stem = [nn.Conv2d(3, 4, 5, 2, 2), nn.BatchNorm2d(4), nn.ReLU(), Copy(), nn.MaxPool2d(2)]
    resnet = nn.Sequential(*stem, Residual(4, 6), *head(6))
    yield "resnet", resnet, (3, 20, 20), resnet[5], True
    mobilenet = nn.Sequential(
        *[nn.Conv2d(3, 4, 3, 2, 1), nn.Hardswish(), nn.Conv2d(4, 8, 1), nn.ReLU6()],
        *[nn.Conv2d(8, 8, 3, 2, 1, groups=8), nn.BatchNorm2d(8), Excite(8), nn.Conv2d(8, 6, 1), nn.SiLU()],
        *head(6),
    )
    yield "mobilenet", mobilenet, (3, 12, 12), mobilenet[8], False
    yield "encoder", Encoder(), (5, 8), None, False


def export(model, point, path, dynamo):
    names = {"input_names": ["x"], "output_names": ["logits"], "dynamo": dynamo}
    if dynamo:
        torch.onnx.export(model, (point,), path, external_data=False, **names)
    else:
        torch.onnx.export(model, (point,), path, opset_version=14, dynamic_axes={"x": {0: "batch"}}, **names)
    # Exporters note where each node came from, with the paths of the source files.
    exported = onnx.load(path)
    graph = exported.graph
    for part in [graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    onnx.save(exported, path)


def flat(tensor):
    return [float(f"{value:.8g}") for value in tensor.detach().flatten().tolist()]


def main():
    torch.manual_seed(0)
    cases = {}
    for name, model, shape, layer, has_rules in networks():
        for module in model.modules():
            if isinstance(module, nn.BatchNorm2d):
                for values in (module.running_var, module.weight.data):
                    values.uniform_(0.5, 1.5)
                module.running_mean.normal_(0, 0.2)
        model.eval()
        point, baselines = torch.randn(1, *shape), torch.randn(2, *shape)
        export(model, point, FIXTURES / f"{name}-script.onnx", dynamo=False)
        export(model, point, FIXTURES / f"{name}-dynamo.onnx", dynamo=True)

        point.requires_grad_()
        expected = {
            "gradient": Saliency(model).attribute(point, TARGET, abs=False),
            "saliency": Saliency(model).attribute(point, TARGET),
            "integrated-gradients": IntegratedGradients(model).attribute(point, baselines[:1], TARGET),
        }
        if layer is not None:
            expected["grad-cam"] = LayerGradCam(model, layer).attribute(point, TARGET, relu_attributions=True)
            assert expected["grad-cam"].max() > 0
        if has_rules:
            explainer = DeepLiftShap(model)
            expected["deep-shap"], errors = explainer.attribute(
                point, baselines, TARGET, return_convergence_delta=True
            )
            assert errors.abs().max() < 1e-6
            for module in model.modules():
                if isinstance(module, nn.Flatten | Copy):
                    module.rule = EpsilonRule()
            expected["lrp"] = LRP(model).attribute(point, TARGET)
        cases[name] = {
            "shape": shape,
            "point": flat(point),
            "baselines": [flat(baseline) for baseline in baselines],
            "output": model(point)[0, TARGET].item(),
            "expected": {method: flat(values) for method, values in expected.items()},
        }
    (FIXTURES / "captum.json").write_text(json.dumps(cases, separators=(",", ":")))


if __name__ == "__main__":
    main()
