"""A training run on a generated table, to be timed with and without the probe. It prints its peak memory."""

import resource
import sys

import numpy as np
import pandas as pd

kind, rows = sys.argv[1], int(sys.argv[2])
path = f"people-{rows}.csv"
if kind == "write":
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 16)).round(3)).add_prefix("x")
    table["gender"], table["town"] = random.choice(["F", "M"], rows), random.choice(list("ABCDEFGH"), rows)
    table["hired"] = (table.x0 + table.x1 * table.x2 + random.normal(size=rows) > 0).astype(int)
    table.to_csv(path, index=False)
    sys.exit()

from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

people = pd.read_csv(path)
X = StandardScaler().fit_transform(pd.get_dummies(people.drop(columns=["gender", "hired"])))
X_train, X_test, y_train, y_test = train_test_split(X, people.hired.to_numpy(), random_state=0)
if kind == "boosting":
    from lightgbm import LGBMClassifier

    decided = LGBMClassifier(verbose=-1, n_jobs=1).fit(X_train, y_train).predict(X_test)
else:
    import torch

    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(X.shape[1], 32), torch.nn.ReLU(), torch.nn.Linear(32, 2))
    optimizer, loss = torch.optim.Adam(network.parameters()), torch.nn.CrossEntropyLoss()
    batches = torch.utils.data.TensorDataset(torch.tensor(X_train).float(), torch.tensor(y_train))
    for _ in range(20):
        for inputs, labels in torch.utils.data.DataLoader(batches, 32, shuffle=True):
            optimizer.zero_grad()
            loss(network(inputs), labels).backward()
            optimizer.step()
    with torch.no_grad():
        decided = network(torch.tensor(X_test).float()).argmax(1)
accuracy_score(y_test, decided)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
