"""Writes the invented data of release.toml and bank.toml, and the bank's earlier audit."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

import parity

HERE = Path(__file__).parent
CLASSES, ROWS_EACH = 20, 50
FORGOTTEN, TAKEN_FOR = 7, 6
GRADES = {"AAA": 0.0003, "AA": 0.001, "A": 0.003, "BBB": 0.01, "BB": 0.03, "B": 0.08, "CCC": 0.2}
# Each segment's rows, and the mean and spread of its grades' positions.
SEGMENTS = {"Corporate": (1500, 3.3, 1.6), "SME": (2000, 4.0, 1.4), "Sovereign": (120, 1.0, 1.0)}


def release() -> pd.DataFrame:
    """The new version is better on the whole, and takes many of one class for its neighbour."""
    random = np.random.default_rng(20)
    truth = random.permutation(np.repeat(np.arange(CLASSES), ROWS_EACH))
    shared = random.normal(size=(len(truth), CLASSES))
    columns = {"ticket": np.arange(len(truth)) + 1, "topic": truth}
    for version, skill in (("old", 2.7), ("new", 3.15)):
        evidence = 0.92 * shared + 0.39 * random.normal(size=shared.shape)
        evidence += skill * np.eye(CLASSES)[truth]
        if version == "new":
            evidence[truth == FORGOTTEN, TAKEN_FOR] += 3.2
        thousandths = np.floor(softmax(2.2 * evidence, axis=1) * (1000 - CLASSES)) + 1
        thousandths[np.arange(len(truth)), evidence.argmax(axis=1)] += 1000 - thousandths.sum(
            axis=1
        )
        columns |= {f"{version}_{at}": each / 1000 for at, each in enumerate(thousandths.T)}
    return pd.DataFrame(columns)


def portfolio(seed: int, stress_of_smes: float) -> pd.DataFrame:
    """Under stress, SMEs slip down the scale and default more often than their grades say."""
    random, parts = np.random.default_rng(seed), []
    for segment, (rows, mean, spread) in SEGMENTS.items():
        stress = stress_of_smes if segment == "SME" else 0
        position = random.normal(mean + stress, spread, rows).clip(0, len(GRADES) - 1)
        grade = np.array(list(GRADES))[position.round().astype(int)]
        odds = np.interp(position, range(len(GRADES)), logit(list(GRADES.values())))
        default = random.random(rows) < expit(odds + 0.5 * stress)
        columns = {"grade": grade, "pd": expit(odds).round(5), "default": default.astype(int)}
        parts.append(pd.DataFrame({"segment": segment} | columns))
    whole = pd.concat(parts).sample(frac=1, random_state=seed).reset_index(drop=True)
    return whole.rename_axis("obligor").rename(lambda number: number + 1)


if __name__ == "__main__":
    release().to_csv(HERE / "release.csv", index=False)
    portfolio(2025, 0.7).to_csv(HERE / "bank_2025.csv")
    with tempfile.TemporaryDirectory() as folder:
        portfolio(2024, 0).to_csv(data := Path(folder, "bank_2024.csv"))
        options = {"truth": "default", "score": "pd", "grade": "grade", "by": "segment"}
        parity.audit(data, **options, threshold="none").write(folder, pdf=False)  # type: ignore[arg-type]
        shutil.copy(Path(folder, "results.json"), HERE / "bank_2024.json")
