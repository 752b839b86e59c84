"""Trains the examples' models and writes their predictions for rows that they never saw."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).parent


def breast_cancer() -> pd.DataFrame:
    data = load_breast_cancer(as_frame=True)
    malignant = data.target == 0
    train, test = train_test_split(data.data, test_size=0.4, stratify=malignant, random_state=0)
    # A few measurements each, so that the models make errors worth auditing.
    models = {
        "logistic": (
            make_pipeline(StandardScaler(), LogisticRegression()),
            ["mean radius", "mean texture", "mean smoothness"],
        ),
        "naive_bayes": (GaussianNB(), ["mean texture", "mean compactness", "mean symmetry"]),
    }
    columns = {
        "case": test.index + 1,
        "diagnosis": np.where(malignant[test.index], "malignant", "benign"),
    }
    for name, (model, features) in models.items():
        model.fit(train[features], malignant[train.index])
        columns[name] = model.predict_proba(test[features])[:, 1].round(8)
    return pd.DataFrame(columns).sort_values("case")


def digits() -> pd.DataFrame:
    images, labels = load_digits(return_X_y=True)
    train, test, known, truth = train_test_split(
        images, labels, train_size=150, test_size=500, stratify=labels, random_state=0
    )
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1)).fit(train, known)
    columns = [f"logistic_{digit}" for digit in model.classes_]
    frame = pd.DataFrame(model.predict_proba(test).round(6), columns=columns)
    frame.insert(0, "digit", truth)
    return frame


if __name__ == "__main__":
    breast_cancer().to_csv(HERE.parents[1] / "parity/demo/breast_cancer.csv", index=False)
    digits().to_csv(HERE / "digits.csv", index=False)
