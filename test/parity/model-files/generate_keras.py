"""Writes fixtures/keras-VERSION.zip. Run it with Keras 3 on any backend, and with tensorflow-cpu==2.15.1."""

import io
import json
import pickle
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import h5py
import keras
import numpy as np
from cases import BINARY, CLASSES, NUMERIC, SIGNAL, TRAIN, probe_rows
from keras import layers

TRAINING = TRAIN[NUMERIC].fillna(0).to_numpy("float32")
ROWS = probe_rows(gaps=False)[NUMERIC].to_numpy("float32")


def normalised(*later):
    scaler = layers.Normalization()
    scaler.adapt(TRAINING)
    return keras.Sequential([keras.Input((len(NUMERIC),)), scaler, *later])


def branching():
    features = keras.Input((len(NUMERIC),))
    scaled = layers.Normalization(mean=[44, 24, 0], variance=[225, 200, 0.1])(features)
    gate, wide = layers.Dense(3, "sigmoid", name="z")(scaled), layers.Dense(3, "swish", name="a")(scaled)
    inner = keras.Sequential([layers.Dense(4), layers.BatchNormalization(), layers.Dense(3, "softsign")])
    merged = [kind()([gate, wide]) for kind in (layers.Add, layers.Multiply, layers.Average, layers.Subtract)]
    return keras.Model(features, layers.Dense(1, "sigmoid")(inner(layers.Concatenate()([*merged, scaled]))))


def networks():
    logits = keras.losses.BinaryCrossentropy(from_logits=True)
    hidden = [
        layers.Dense(5, "relu"),
        layers.Dropout(0.2),
        layers.BatchNormalization(),
        layers.Dense(4, "tanh"),
    ]
    yield "binary", normalised(*hidden, layers.Dense(1, "sigmoid")), "binary_crossentropy", BINARY, "binary"
    hidden = [layers.Dense(4, use_bias=False), layers.LayerNormalization(), layers.PReLU(), layers.Flatten()]
    yield "logits", normalised(*hidden, layers.Dense(1)), logits, BINARY, "binary"
    hidden = [layers.Dense(4), layers.LeakyReLU(), layers.Dense(4, layers.ELU(0.7)), layers.ReLU(0.5, 0.1)]
    loss = "sparse_categorical_crossentropy"
    yield "multiclass", normalised(*hidden, layers.Dense(3, "softmax")), loss, CLASSES, "multiclass"
    # More than ten of a class, so that their numbers do not sort as text.
    names = [
        "elu",
        "selu",
        "gelu",
        "mish",
        "softplus",
        "leaky_relu",
        "linear",
        "tanh",
        "relu",
        "sigmoid",
        "exponential",
    ]
    yield (
        "regression",
        normalised(*(layers.Dense(3, name) for name in names), layers.Dense(1)),
        "mse",
        SIGNAL,
        "regression",
    )
    yield "branching", branching(), "binary_crossentropy", BINARY, "binary"
    yield "linear", keras.Sequential([layers.Dense(1)]), "mse", SIGNAL, "regression"


def refused():
    yield "recurrent", normalised(layers.Reshape((3, 1)), layers.SimpleRNN(1)), "layer Reshape"
    yield "two-sigmoids", normalised(layers.Dense(2, "sigmoid")), "one unit or in softmax"


def as_on_windows(source, target):
    weights = io.BytesIO()
    with zipfile.ZipFile(source) as archive, zipfile.ZipFile(target, "w") as copy:
        weights.write(archive.read("model.weights.h5"))
        with h5py.File(weights, "r+") as file:
            for name in list(file["layers"]):
                file.move(f"layers/{name}", f"layers\\{name}")
            del file["layers"]
        copy.writestr("config.json", archive.read("config.json"))
        copy.writestr("model.weights.h5", weights.getvalue())


def main(folder):
    keras.utils.set_random_seed(0)
    cases = []
    for name, model, loss, target, task in networks():
        model.compile(keras.optimizers.SGD(1e-4 if name == "linear" else 0.05), loss)
        model.fit(TRAINING, target, epochs=2, verbose=0)
        scores = np.asarray(model.predict(ROWS, verbose=0), float).ravel()
        scores = 1 / (1 + np.exp(-scores)) if name == "logits" else scores
        files = [f"{name}.keras", f"{name}.h5"]
        for file in files:
            model.save(folder / file)
        if name == "binary":
            files.append("binary.pkl")
            (folder / files[-1]).write_bytes(pickle.dumps({"model": model, "threshold": 0.4}))
        cases += [{"file": file, "task": task, "scores": scores.tolist()} for file in files]
    for name, model, refusal in refused():
        model.save(folder / f"{name}.keras")
        cases.append({"file": f"{name}.keras", "refusal": refusal})
    as_on_windows(folder / "binary.keras", folder / "windows.keras")
    model.save_weights(folder / "only.weights.h5")
    cases.append({"file": "only.weights.h5", "refusal": "bare weights"})
    facts = {"rows": ROWS.T.tolist(), "training": TRAINING.T.tolist(), "cases": cases}
    (folder / "cases.json").write_text(json.dumps(facts))
    path = Path(__file__).parent / "fixtures" / f"keras-{version('keras')[0]}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes(), zipfile.ZIP_DEFLATED, 9)


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
