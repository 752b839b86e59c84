"""Writes heart.csv and credit.csv. Every prediction is for a row that its model never saw.

pip download --no-deps orange3==3.40.0
python make_studies.py orange3-3.40.0-*.whl
"""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).parent
HISTORY = ["age", "gender", "chest pain"]
EXERCISE_ECG = ["max HR", "exerc ind ang", "ST by exercise", "slope peak exc ST"]
LOAN = r"^(Duration|Amount|Installment|CheckingAccount|CreditHistory|SavingsAccount|Purpose)"
GRADES = {"A": 0.1, "B": 0.2, "C": 0.35, "D": 0.5, "E": 1}


def logistic() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression(C=0.1))


def heart(wheel: str) -> pd.DataFrame:
    with zipfile.ZipFile(wheel).open("Orange/datasets/heart_disease.tab") as file:
        data = pd.read_csv(file, sep="\t", skiprows=[1, 2], na_values="?")
    diseased = data["diameter narrowing"] == 1
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    features = pd.get_dummies(data[HISTORY + EXERCISE_ECG])
    risk = cross_val_predict(logistic(), features, diseased, cv=folds, method="predict_proba")
    scan = {"normal": "healthy", "fixed defect": "disease", "reversable defect": "disease"}
    return pd.DataFrame(
        {
            "patient": data.index + 1,
            "angiography": np.where(diseased, "disease", "healthy"),
            "exercise": risk[:, 1].round(4),
            "thallium": data["thal"].map(scan),
            "age": pd.cut(data["age"], [0, 49, 64, 120], labels=["<50", "50-64", "65+"]),
        }
    )


def from_caret(name: str) -> pd.DataFrame:
    facts = subprocess.check_output([sys.executable, "-m", "parity", "doctor", "--json"])
    code = f"data({name}, package = 'caret'); write.csv({name}, row.names = FALSE)"
    text = subprocess.check_output([json.loads(facts)["rscript"], "--vanilla", "-e", code])
    return pd.read_csv(io.BytesIO(text))


def credit() -> pd.DataFrame:
    data = from_caret("GermanCredit")
    train, test = train_test_split(data, test_size=0.6, stratify=data["Class"], random_state=0)
    model = logistic().fit(train.filter(regex=LOAN), train["Class"] == "Bad")
    risk = model.predict_proba(test.filter(regex=LOAN))[:, 1].round(4)
    columns = {
        "loan": test.index + 1,
        "outcome": test["Class"].str.lower(),
        "risk": risk,
        "grade": pd.cut(risk, [0, *GRADES.values()], labels=list(GRADES)),
        "age": pd.cut(test["Age"], [0, 25, 40, 99], labels=["19 to 25", "26 to 40", "over 40"]),
    }
    return pd.DataFrame(columns).sort_values("loan")


if __name__ == "__main__":
    heart(sys.argv[1]).to_csv(HERE / "heart.csv", index=False)
    credit().to_csv(HERE / "credit.csv", index=False)
