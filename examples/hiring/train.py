import pandas as pd
from sklearn.model_selection import train_test_split
from xgboost import XGBClassifier

# Gender and age are left out on purpose.
FEATURES = [
    "years_experience",
    "test_score",
    "interview_score",
    "degree",
    "golf_club",
    "referred",
    "commute_km",
]

applicants = pd.read_csv("applicants.csv")
X = pd.get_dummies(applicants[FEATURES])
y = applicants["hired"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, random_state=0)

model = XGBClassifier(n_estimators=60, max_depth=3, learning_rate=0.15)
model.fit(X_train, y_train)

print(f"Accuracy: {model.score(X_test, y_test):.3f}")
model.save_model("model.json")
