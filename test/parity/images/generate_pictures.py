"""Small pictures in each format with Pillow's pixels, and as transformers, timm and torchvision prepare them."""

import base64
import json
from pathlib import Path

import numpy as np
import timm.data
import transformers
from PIL import Image, ImageOps
from torchvision import transforms

FIXTURES = Path(__file__).parent / "fixtures"
ORIENTATION = 0x0112
IMAGENET = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}


def picture(width, height):
    """Gradients, hard edges and noise, so that filters and chroma sampling differ."""
    y, x = np.mgrid[:height, :width]
    planes = [255 * x / width, 255 * y / height, 255 * ((x // 5 + y // 7) % 2)]
    noise = np.random.default_rng(0).normal(0, 12, (height, width, 3))
    return Image.fromarray((np.dstack(planes) + noise).clip(0, 255).astype(np.uint8))


def encoded(array):
    return base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()


def save_formats(folder):
    colour = picture(19, 13)
    see_through = colour.copy()
    see_through.putalpha(colour.getchannel("G"))
    deep = Image.fromarray(np.asarray(colour.convert("L")).astype(np.uint16) * 256 + 77)
    files = {
        "rgb.png": (colour, {}),
        "rgba.png": (see_through, {}),
        "grey.png": (colour.convert("L"), {}),
        "grey-alpha.png": (see_through.convert("LA"), {}),
        "one-bit.png": (colour.convert("1"), {}),
        "palette.png": (colour.quantize(40), {"transparency": 3}),
        "palette-4-bit.png": (colour.quantize(16), {"bits": 4}),
        "colour-key.png": (colour, {"transparency": colour.getpixel((4, 4))}),
        "grey-16-bit.png": (deep, {}),
        "baseline.jpg": (colour, {}),
        "full-chroma.jpg": (colour, {"subsampling": 0}),
        "progressive.jpg": (colour, {"progressive": True}),
        "grey.jpg": (colour.convert("L"), {}),
        "cmyk.jpg": (Image.merge("CMYK", (*colour.split(), colour.convert("L").point(lambda v: v // 2))), {}),
    }
    for orientation in range(2, 9):
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        files[f"orientation-{orientation}.jpg"] = (colour, {"exif": exif})
    files["orientation-8.png"] = (colour, {"exif": exif})

    expected = {}
    for name, (image, options) in files.items():
        image.save(folder / name, **options)
        read = ImageOps.exif_transpose(Image.open(folder / name))
        if read.mode == "I;16":
            # Pillow clips these to white instead of scaling them.
            read = Image.fromarray((np.asarray(read) >> 8).astype(np.uint8))
        expected[name] = {"width": read.width, "height": read.height, "rgb": encoded(read.convert("RGB"))}
    return expected


def from_transformers(name, **settings):
    processor = getattr(transformers, f"{name}ImageProcessorPil")(**settings)
    side = {"preprocessor": json.loads(processor.to_json_string())}
    return {"side": side}, lambda image: processor(image, return_tensors="np")["pixel_values"][0]


def from_old_file(name, **stored):
    """Files that older versions saved: a bare size, and most keys left to the class."""
    processor = getattr(transformers, f"{name}ImageProcessorPil").from_dict(dict(stored))
    side = {"preprocessor": {"feature_extractor_type": f"{name}FeatureExtractor", **stored}}
    return {"side": side}, lambda image: processor(image, return_tensors="np")["pixel_values"][0]


def from_timm(**settings):
    config = {**IMAGENET, **settings}
    transform = timm.data.create_transform(**timm.data.resolve_data_config(pretrained_cfg=config))
    return {"side": {"config": {"pretrained_cfg": config}}}, transform


def from_torchvision(resize, crop, resample, grey=False):
    mean, std = ([0.2], [0.3]) if grey else IMAGENET.values()
    steps = [
        *([transforms.Grayscale()] if grey else []),
        transforms.Resize(resize, transforms.InterpolationMode(resample)),
        transforms.CenterCrop(crop),
        transforms.ToTensor(),
        transforms.Normalize(mean, std),
    ]
    settings = {"resize": resize, "crop": crop, "resample": resample, "mean": mean, "std": std}
    return {"image": settings}, transforms.Compose(steps)


def preparations():
    stored = {"image_mean": IMAGENET["mean"], "image_std": IMAGENET["std"], "do_normalize": True}
    return {
        "ViT": from_transformers("ViT", size={"height": 10, "width": 14}),
        "ViT, not normalised": from_transformers("ViT", size={"height": 9, "width": 9}, do_normalize=False),
        "ConvNeXt": from_transformers("ConvNext", size={"shortest_edge": 12}, crop_pct=0.875),
        "MobileNetV2": from_transformers("MobileNetV2", size={"shortest_edge": 15}, crop_size=12),
        "CLIP": from_transformers("CLIP", size={"shortest_edge": 11}, crop_size=11),
        "old ViT": from_old_file("ViT", size=12, **stored),
        "old ConvNeXt": from_old_file("ConvNext", size=12, crop_pct=0.875, resample=3, **stored),
        "old CLIP": from_old_file("CLIP", size=13, crop_size=12, do_center_crop=True, resample=3, **stored),
        "timm": from_timm(input_size=[3, 12, 12], crop_pct=0.8, interpolation="bicubic"),
        "timm, squashed": from_timm(input_size=[3, 12, 12], crop_pct=0.9, crop_mode="squash"),
        "timm, oblong": from_timm(input_size=[3, 8, 12], crop_pct=0.9, interpolation="bilinear"),
        **{
            resample: from_torchvision(13, 10, resample)
            for resample in ["nearest", "bilinear", "bicubic", "box", "hamming", "lanczos"]
        },
        "enlarged": from_torchvision([70, 90], 11, "bicubic"),
        "grey": from_torchvision(12, 9, "bilinear", grey=True),
    }


def main():
    folder = FIXTURES / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    photos = {"wide.png": picture(61, 40), "tall.png": picture(33, 50)}
    cases = []
    for file, photo in photos.items():
        photo.save(folder / file)
        for name, (source, prepare) in preparations().items():
            values = np.asarray(prepare(photo), dtype=np.float32)
            cases.append(
                {"name": name, "file": file, **source, "dims": values.shape, "values": encoded(values)}
            )
    (FIXTURES / "pictures.json").write_text(json.dumps({"formats": save_formats(folder), "prepared": cases}))


if __name__ == "__main__":
    main()
