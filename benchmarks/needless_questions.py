"""How often do ordinary data raise a doubt?

    python benchmarks/needless_questions.py

Each public data set keeps all its columns, and gains the cross-validated predictions of a logistic
model. It is audited twice: by its scores, and by its labels. The data are read from the installed
R packages and from scikit-learn, and none of them is stored in the project.
"""

import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from parity.doubts import questioned
from parity.model.machine import Machine
from parity.model.progress import Announcer
from parity.model.settings import Settings
from parity.reference.install import choice

# The package, the data set, and its outcome. A measurement is cut at its median.
FROM_R = """
datasets iris Species | datasets mtcars am | datasets infert case | datasets airquality Ozone
datasets quakes mag | datasets swiss Fertility | datasets ToothGrowth supp
datasets attitude rating | datasets faithful eruptions | datasets warpbreaks wool
datasets USArrests Murder
datasets LifeCycleSavings sr | datasets chickwts feed | datasets esoph ncases | datasets rock perm
datasets ChickWeight Diet | datasets CO2 Treatment | datasets Titanic Survived
datasets UCBAdmissions Admit | datasets attenu accel | datasets randu z
MASS Pima.tr type | MASS Pima.te type | MASS biopsy class | MASS birthwt low | MASS Boston medv
MASS crabs sex | MASS fgl type | MASS Cars93 Man.trans.avail | MASS cats Sex | MASS survey Sex
MASS quine Eth | MASS Melanoma ulcer | MASS bacteria y | MASS UScrime So | MASS synth.te yc
MASS shuttle use | MASS Aids2 status | MASS housing Sat | MASS cpus perf | MASS anorexia Treat
survival pbc ascites | survival lung status | survival veteran status | survival colon status
survival nwtco rel | survival rotterdam death | survival flchain mgus | survival retinopathy status
survival solder skips | pROC aSAH outcome | caret GermanCredit Class | caret Sacramento type
caret segmentationData Class | caret scat Species | caret cars convertible | caret dhfr Y
rpart kyphosis Kyphosis | rpart stagec pgstat | rpart car90 Type | boot urine r | boot nodal r
"""
SCIKIT_LEARN = ("iris", "wine", "breast_cancer", "digits", "diabetes")

EXPORT = """
arguments <- commandArgs(TRUE)
for (entry in strsplit(arguments[-1], "::")) {
  if (!nzchar(system.file(package = entry[1]))) next
  suppressWarnings(data(list = entry[2], package = entry[1]))
  rows <- if (exists(entry[2], globalenv(), inherits = FALSE)) get(entry[2]) else
    getExportedValue(entry[1], entry[2])
  write.csv(as.data.frame(rows), file.path(arguments[1], paste0(entry[2], ".csv")))
}
"""


def data_sets(folder: Path) -> Iterator[tuple[str, pd.DataFrame, str]]:
    entries = [each.split() for each in FROM_R.strip().replace("\n", "|").split("|")]
    (folder / "export.R").write_text(EXPORT)
    wanted = [f"{package}::{name}" for package, name, _ in entries]
    subprocess.run(
        [choice.obtain(Machine(), Announcer()).rscript, folder / "export.R", folder, *wanted],
        check=True,
    )
    for package, name, outcome in entries:
        if (path := folder / f"{name}.csv").exists():
            yield f"{package}::{name}", pd.read_csv(path), outcome
    for name in SCIKIT_LEARN:
        yield f"sklearn {name}", getattr(datasets, f"load_{name}")(as_frame=True).frame, "target"


def with_predictions(frame: pd.DataFrame, outcome: str) -> tuple[pd.DataFrame, str]:
    frame = frame[frame[outcome].notna()].copy()
    truth = outcome
    if pd.api.types.is_numeric_dtype(frame[outcome]) and frame[outcome].nunique() > 10:
        truth = "high"
        frame[truth] = (frame[outcome] > frame[outcome].median()).astype(int)
    features = frame.drop(columns=list({outcome, truth, "Unnamed: 0"} & set(frame)))
    numbers = features.select_dtypes("number")
    words = features.drop(columns=numbers.columns)
    words = words.loc[:, words.nunique() <= 12]
    design = pd.concat(
        [numbers.fillna(numbers.median()), *map(pd.get_dummies, (words[c] for c in words))], axis=1
    )
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = StratifiedKFold(3, shuffle=True, random_state=1)
    labels = frame[truth].astype(str).to_numpy()
    proba = cross_val_predict(
        model, design.to_numpy(float), labels, cv=folds, method="predict_proba"
    )
    classes = np.unique(labels)
    added = {f"prob_{label}": column for label, column in zip(classes, proba.T, strict=True)}
    return frame.assign(**added, predicted=classes[proba.argmax(1)]), truth


def main() -> None:
    warnings.simplefilter("ignore")
    total = asking = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, frame, outcome in data_sets(Path(folder)):
            frame, truth = with_predictions(frame, outcome)
            frame.to_csv(path := Path(folder) / "audited.csv", index=False)
            classes = sorted(frame[truth].astype(str).unique())
            shared = {"truth": truth, "positive": classes[1] if len(classes) == 2 else None}
            doubts = {
                (doubt.code, doubt.subject): doubt.evidence
                for model in ({"proba": "prob_"}, {"pred": "predicted"})
                for doubt in questioned(path, Settings.from_options(shared | model))[1]
            }
            total, asking = total + 1, asking + bool(doubts)
            for evidence in doubts.values():
                print(f"{name}: {evidence}")
    print(f"{asking} of {total} data sets raise a doubt.")


if __name__ == "__main__":
    main()
