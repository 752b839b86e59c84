"""Seeded data sets, and short ways to judge claims on them."""

from functools import cache, partial

import numpy as np
import pandas as pd
from support import ROOT

import parity
from parity.claims import judge_claims, read_claims, wanted_by, with_claimed_points
from parity.model.settings import Settings


def two_classes(seed, rows=120, decimals=2):
    """Scores with ties, some of them on the threshold 0.5."""
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < 0.35).astype(int)
    score = (1 / (1 + np.exp(-random.normal(1.4 * truth - 0.5)))).round(decimals).clip(0.01, 0.99)
    score[np.r_[np.flatnonzero(truth)[:2], np.flatnonzero(1 - truth)[:1]]] = 0.5
    return pd.DataFrame({"truth": truth, "score": score, "pred": (score >= 0.5).astype(int)})


def many_classes(seed, rows=150, classes=3):
    random = np.random.default_rng(seed)
    shares = np.arange(classes, 0, -1) ** 1.5
    truth = random.choice(classes, rows, p=shares / shares.sum())
    weights = np.exp(random.normal(1.3 * np.eye(classes)[truth]))
    proba = weights / weights.sum(axis=1, keepdims=True)
    frame = pd.DataFrame(proba, columns=[f"p{label}" for label in range(classes)])
    return frame.assign(truth=truth, pred=proba.argmax(axis=1))


def breast_cancer():
    frame = pd.read_csv(ROOT / "parity/demo/breast_cancer.csv")
    score = frame.naive_bayes.round(1).clip(0.01, 0.99)
    truth = (frame.diagnosis == "malignant").astype(int)
    return pd.DataFrame({"truth": truth, "score": score, "pred": (score >= 0.5).astype(int)})


def digits():
    frame = pd.read_csv(ROOT / "reports/examples/digits.csv").query("digit < 4")
    frame = frame[np.arange(len(frame)) % 4 >= frame.digit]  # classes of unequal size
    weights = frame.iloc[:, 1:5].to_numpy() ** 0.3
    weights *= np.exp(np.random.default_rng(0).normal(0, 0.5, weights.shape))  # and some errors
    proba = weights / weights.sum(axis=1, keepdims=True)
    found = pd.DataFrame(proba, columns=["p0", "p1", "p2", "p3"])
    return found.assign(truth=frame.digit.to_numpy(), pred=proba.argmax(axis=1))


def proba_of(frame):
    return frame.filter(regex=r"^p\d").to_numpy()


class Audited:
    """One audit by real R, on which any number of claims can be judged."""

    def __init__(self, data, *, with_r=True, **options):
        self.data, self.settings = data, Settings.from_options(options)
        self.run = partial(parity.audit if with_r else parity.compute, data, **options)
        done = self.run()
        self.sample, self.results = done._sample, done._results
        assert self.results.verdict == ("pass" if with_r else "incomplete")

    def judge(self, claims, checks=None):
        stated = read_claims(claims, self.sample, self.settings)
        on_request = set(wanted_by(stated)) - {check.key for check in self.results.checks}
        if on_request or with_claimed_points(self.settings, stated) != self.settings:
            return self.run(claims=claims)._results.claims
        return judge_claims(stated, self.sample, self.settings, checks or self.results.checks)

    def one(self, name, value):
        [claim] = self.judge({name: value})
        return claim

    def failing(self, claims):
        return {
            c.name: c.status for c in self.judge(claims) if c.status not in ("match", "ignored")
        }


BINARY = ("seed 1", "seed 2", "breast cancer")
MULTICLASS = ("three classes", "five classes", "digits")
NEVER_PREDICTED = ("three, one never predicted", "five, one never predicted")


@cache
def audited(name):
    if name in BINARY:
        data = breast_cancer() if name == "breast cancer" else two_classes(int(name[-1]))
        return Audited(data, truth="truth", score="score", partial_auc=(0.8, 1))
    data = digits() if name == "digits" else many_classes(7, 200, 3 if "three" in name else 5)
    if name in MULTICLASS:
        return Audited(data, truth="truth", proba="p")
    data["pred"] = data.pred.replace(data.truth.max(), 0)
    return Audited(data, truth="truth", pred="pred")


def r_vectors(frame):
    """R code that defines a data set's columns. The labels are factors with the same levels."""
    levels = f"levels = 0:{frame.truth.max()}"

    def listed(values):
        return f"c({', '.join(map(repr, values))})"

    lines = [f"{n} <- factor({listed(frame[n].tolist())}, {levels})" for n in ("truth", "pred")]
    if "score" in frame:
        lines.append(f"score <- {listed(frame.score.tolist())}")
    return "\n".join(lines)
