"""Options for support.study, and a study of three grades."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd

import parity


def graded(rows=180, seed=2):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=rows)
    p = random.dirichlet([1, 1, 1], rows) + 0.4 * np.eye(3)[y]
    shares = {f"p{k}": p[:, k] / 1.4 for k in range(3)}
    more = {"patient": np.arange(rows) // 3, "w": random.uniform(0.3, 4, rows)}
    return pd.DataFrame({"y": y, **shares, **more, "reader": np.arange(rows) % 2})


EVERYTHING = {
    **{"truth": "y", "score": ["new", "old"], "comparator": "call", "equivocal": "unclear"},
    **{"by": "reader", "baseline": "reader=a", "fold": "split", "grade": "band"},
    **{"partial_auc": (0.7, 1), "at_specificity": 0.8, "at_sensitivity": 0.9, "at_threshold": 0.3},
}
GRADED = {"truth": "y", "proba": "p", "ordered": "0,1,2", "by": "reader", "baseline": "reader=0"}


def _with_doubts_assumed_away(call):
    """These tests take one table under many designs, and leave its other columns in."""

    def settled(*data, **options):
        try:
            return call(*data, **options)
        except parity.InputError as error:
            options = {**options, "assume": re.findall(r"assume='([^']+)'", str(error))}
            return call(*data, **options)

    return settled


anyway = SimpleNamespace(
    audit=_with_doubts_assumed_away(parity.audit), compute=_with_doubts_assumed_away(parity.compute)
)
