import pandas as pd
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

NUMBERS = ["years_experience", "test_score", "interview_score", "golf_club", "referred", "commute_km"]

applicants = pd.read_csv("applicants.csv")
X = applicants[NUMBERS + ["degree"]].astype(dict.fromkeys(NUMBERS, "float32"))
X_train, X_test, y_train, y_test = train_test_split(X, applicants["hired"], test_size=0.4, random_state=0)

network = make_pipeline(
    make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), ["degree"])),
    MLPClassifier(hidden_layer_sizes=[8], max_iter=500, random_state=0),
)
network.fit(X_train, y_train)

print(f"Accuracy: {network.score(X_test, y_test):.3f}")
with open("network.onnx", "wb") as file:
    file.write(to_onnx(network, X_train[:1]).SerializeToString())
