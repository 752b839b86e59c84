"""Writes findings.csv: invented chest X-ray findings, with two invented models' probabilities."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

# Each finding's prevalence, and how far the new model sets its cases apart.
FINDINGS = {
    "effusion": (0.24, 2.2),
    "atelectasis": (0.18, 1.3),
    "cardiomegaly": (0.14, 2.4),
    "oedema": (0.10, 2.0),
    "nodule": (0.07, 0.9),
    "pneumothorax": (0.05, 1.9),
}
FILMS, PATIENTS = 600, 400

random = np.random.default_rng(22)
patient = np.sort(random.integers(PATIENTS, size=FILMS))
illness = 0.5 * random.normal(size=PATIENTS)[patient]
columns = {"patient": [f"P{number:03}" for number in patient]}
for finding, (prevalence, separation) in FINDINGS.items():
    has = illness + 0.75**0.5 * random.normal(size=FILMS) < ndtri(prevalence)
    shared = 0.8 * random.normal(size=FILMS)
    # One film in ten was not read for nodules.
    unread = (finding == "nodule") & (random.random(FILMS) < 0.1)
    columns[f"has_{finding}"] = pd.Series(has, dtype="Int8").mask(unread)
    for model, gap in (("new", separation), ("old", 0.8 * separation)):
        marker = gap * has + shared + 0.6 * random.normal(size=FILMS)
        columns[f"{model}_{finding}"] = expit(logit(prevalence) + gap * (marker - gap / 2)).round(4)
pd.DataFrame(columns).to_csv(Path(__file__).with_name("findings.csv"), index=False)
