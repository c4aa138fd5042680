"""Captum and lime on ResNet-18, each from the image's file to its map, and timm on a folder of photos."""

from pathlib import Path

import numpy as np
import skimage
import timm.data
import torch
from captum import attr
from export_resnet import export, load
from lime.lime_image import LimeImageExplainer
from PIL import Image
from timing import best_time, reply, request

asked = request()
folder = Path(asked["folder"])
torch.set_num_threads(1)
model = load()
if not (folder / "model.onnx").exists():
    export(model, folder)
model.requires_grad_(False)
# DeepLift and LRP hook each activation, and need to see its input.
for module in model.modules():
    if isinstance(module, torch.nn.ReLU):
        module.inplace = False

transform = timm.data.create_transform(**timm.data.resolve_data_config({}, model=model))
frame = transform.transforms[:2]
normalize = transform.transforms[-1]
photo = Path(skimage.data_dir) / "chelsea.png"
steps, samples = asked["steps"], asked["samples"]


def read(path=photo):
    return transform(Image.open(path).convert("RGB"))[None]


def superpixels():
    picture = np.asarray(frame[1](frame[0](Image.open(photo).convert("RGB"))))
    return picture, skimage.segmentation.slic(picture, 49, 20, start_label=0)


def plain_baselines():
    return torch.stack([normalize(torch.full((3, 224, 224), level / 255)) for level in (0, 128, 255)])


def probabilities(batch):
    with torch.inference_mode():
        return model(batch).softmax(1)


def lime():
    picture, segments = superpixels()

    def score(pictures):
        return probabilities(normalize(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255)).numpy()

    LimeImageExplainer(random_state=0).explain_instance(
        picture,
        score,
        [target],
        hide_color=128,
        top_labels=None,
        num_samples=samples,
        segmentation_fn=lambda _: segments,
    )


def occlusion():
    mask = torch.from_numpy(superpixels()[1])[None, None]
    return attr.FeatureAblation(probabilities).attribute(
        read(), target=target, feature_mask=mask, perturbations_per_eval=4
    )


def photos():
    """JPEG files of an everyday size, all different."""
    paths = [folder / f"photo-{nth}.jpg" for nth in range(asked["photos"])]
    source = Image.open(photo).convert("RGB")
    for nth, path in enumerate(paths):
        source.rotate(nth).resize((1024, 768)).save(path, quality=90)
    return paths


def score_photos():
    return torch.cat([probabilities(read(path)) for path in paths])[:, target]


target = int(probabilities(read()).argmax())
paths = photos()
work = {
    "grad-cam": lambda: attr.LayerGradCam(model, model.layer4).attribute(
        read().requires_grad_(), target, relu_attributions=True
    ),
    "saliency": lambda: attr.Saliency(model).attribute(read().requires_grad_(), target).sum(1),
    "integrated-gradients": lambda: (
        attr.IntegratedGradients(model)
        .attribute(read(), target=target, n_steps=steps, internal_batch_size=4)
        .sum(1)
    ),
    "gradient-shap": lambda: attr.GradientShap(model).attribute(
        read(), plain_baselines(), steps, target=target
    ),
    "deep-shap": lambda: attr.DeepLiftShap(model).attribute(
        read().requires_grad_(), plain_baselines(), target
    ),
    "occlusion": occlusion,
    "lime": lime,
    "photos": score_photos,
}
times, values = {}, {}
for name, runs in asked["runs"].items():
    times[name], result = best_time(work[name], runs)
    if name in asked["compared"]:
        values[name] = result.detach().flatten().tolist()
reply(photo=str(photo), photos=[str(path) for path in paths], target=target, times=times, values=values)
