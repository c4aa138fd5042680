"""Writes a quantised copy of the classifier that generate.py makes, and a model that takes whole strings."""

from pathlib import Path

from onnxruntime.quantization import quantize_dynamic
from skl2onnx import to_onnx
from skl2onnx.common.data_types import StringTensorType
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

FIXTURES = Path(__file__).parent / "fixtures"

quantize_dynamic(FIXTURES / "classifier/model.onnx", FIXTURES / "quantised.onnx")
model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(["good film", "bad film"], [1, 0])
graph = to_onnx(model, initial_types=[("text", StringTensorType([None, 1]))])
(FIXTURES / "strings.onnx").write_bytes(graph.SerializeToString())
