"""Writes hospitals.csv and reading_study.csv. Both are invented."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

HERE = Path(__file__).parent
HOSPITALS = {"North": 420, "South": 260, "East": 330, "West": 180, "Harbour": 240, "Hills": 150}


def hospitals(random: np.random.Generator) -> pd.DataFrame:
    frames = []
    for name, rows in HOSPITALS.items():
        odds = random.normal(-1.4, 1.3, rows)
        true = random.normal(-0.2, 0.35) + random.normal(0.95, 0.15) * odds
        died = (random.random(rows) < expit(true)).astype(int)
        frames.append(pd.DataFrame({"hospital": name, "died": died, "risk": expit(odds).round(3)}))
    return pd.concat(frames)


def reading_study(random: np.random.Generator, readers: int = 6, cases: int = 100) -> pd.DataFrame:
    """After Roe and Metz's model. Ratings run from 0 to 100."""
    aided, reader, case = np.indices((2, readers, cases)).reshape(3, -1)
    ill, of_case = np.arange(cases) < 0.4 * cases, random.normal(0, 0.65, cases)
    skill = 1.5 + 0.45 * aided + random.normal(0, 0.2, readers)[reader]
    skill += random.normal(0, 0.1, (2, readers))[aided, reader]
    seen = skill * ill[case] + of_case[case] + random.normal(0, 0.5, (readers, cases))[reader, case]
    seen += random.normal(0, 0.55, len(case))
    alone = 1.8 * ill + of_case + random.normal(0, 0.75, cases)
    return pd.DataFrame(
        {
            "case": case + 1,
            "reader": [f"R{number + 1}" for number in reader],
            "reading": np.where(aided, "aided", "unaided"),
            "cancer": ill[case].astype(int),
            "radiologist": (100 * expit(seen - 0.9)).round().astype(int),
            "software": (100 * expit(alone[case] - 0.9)).round().astype(int),
        }
    )


if __name__ == "__main__":
    for make in (hospitals, reading_study):
        make(np.random.default_rng(23)).to_csv(HERE / f"{make.__name__}.csv", index=False)
