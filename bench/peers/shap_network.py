"""Exact Shapley values of an ONNX network, and the time that KernelExplainer needs to come as close as we did."""

import math
from pathlib import Path

import numpy as np
import onnxruntime
import shap
from shap_cases import load_case
from timing import best_time, reply, request


def exact_values(predict, row, background):
    width = len(row)
    coalitions = np.arange(2**width)
    members = (coalitions[:, None] >> np.arange(width)) & 1 == 1
    worth = np.mean(
        [predict(np.where(members, row, baseline)) for baseline in background], axis=0, dtype=float
    )
    weights = np.array([1 / (width * math.comb(width - 1, size)) for size in range(width)])
    without = [coalitions[~members[:, i]] for i in range(width)]
    return [weights[members[s].sum(axis=1)] @ (worth[s | 1 << i] - worth[s]) for i, s in enumerate(without)]


def main(folder, background_rows, values):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(Path(folder) / "model.onnx", options)

    def predict(x):
        return session.run(None, {"x": x.astype(np.float32)})[0][:, 0]

    x = load_case(folder)[1].astype(np.float32)
    ours = np.reshape(values, (-1, x.shape[1]))
    background, rows = x[:background_rows], x[background_rows : background_rows + len(ours)]
    exact = np.array([exact_values(predict, row, background) for row in rows])
    our_error = np.sqrt(np.mean((ours - exact) ** 2))

    explainer = shap.KernelExplainer(predict, background)
    np.random.seed(0)
    samples, errors, times = 128, [], []
    while not errors or errors[-1] > our_error:
        samples *= 2
        options = {"nsamples": samples, "l1_reg": False, "silent": True}
        ms, answer = best_time(lambda options=options: explainer.shap_values(rows, **options), 2)
        errors.append(np.sqrt(np.mean((answer - exact) ** 2)))
        times.append(ms)
    # Between the last two sample counts, time follows a power of the error.
    ms = np.exp(np.interp(-np.log(our_error), -np.log(errors[-2:]), np.log(times[-2:])))
    reply(ms=ms, exact=exact.ravel().tolist())


if __name__ == "__main__":
    main(**request())
