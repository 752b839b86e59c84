"""Data without a fault, and the doubts about what a test makes of them."""

import shlex

import numpy as np
import pandas as pd

from parity.doubts import questioned
from parity.model.settings import Settings

N = 240
ROW = np.arange(N)
SHUFFLED = np.random.default_rng(1).permutation(N)


def cases(seed=0, rows=N, decimals=4):
    draw = np.random.default_rng(seed)
    s = draw.beta(2, 2, rows)
    return pd.DataFrame({"y": (draw.random(rows) < s).astype(int), "s": s.round(decimals)})


BASE = cases()
LABELS = {"score": None, "pred": "p"}


def doubts(data, **options):
    return questioned(data, Settings.from_options({"truth": "y", "score": "s"} | options))[1]


def offered(data, **options):
    """The first remedy of each doubt."""
    return [doubt.remedies[0].option for doubt in doubts(data, **options)]


def keywords(arguments):
    """Options as they are typed, a later one after or in place of an earlier one."""
    words, found = iter(shlex.split(arguments)), {}
    for flag in words:
        name = flag.removeprefix("--").replace("-", "_")
        default = getattr(Settings(), name)
        if isinstance(default, tuple) or Settings.options()[name].repeatable:
            found.setdefault(name, []).append(next(words))
        else:
            found[name] = True if isinstance(default, bool) else next(words)
    return found
