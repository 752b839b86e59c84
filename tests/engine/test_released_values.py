"""Every number that commit 535531f gave on a wide spread of audits is still given."""

import gzip
import json
from collections import defaultdict
from functools import cache
from math import isnan

import numpy as np
import pytest
from support import RELEASED

from parity import engine
from parity.catalogue import STATISTICS
from parity.catalogue.plan import Offer
from parity.load import load
from parity.model.place import APPARENT, At, Key
from parity.model.progress import Progress
from parity.model.settings import Settings
from parity.model.shape import Shape

AUDITS = json.loads(gzip.decompress((RELEASED / "values.json.gz").read_bytes()))
CHANGED_ON_PURPOSE = ("power_c",)  # rounded up
TEXTBOOK = defaultdict(list)
for row in STATISTICS.values():
    if row.textbook and "_exact_" not in row.id and row.estimate != "accuracy":
        TEXTBOOK[f"{row.estimate}_{row.part}"].append(row.id)


@pytest.mark.parametrize("audit", AUDITS, ids=lambda audit: audit["name"])
def test_no_released_value_has_moved(audit):
    """A bound that is now widened stays as a textbook bound, and a value at a chosen threshold as
    the apparent one. What was undefined may exist now."""
    settings = Settings.from_options(audit["options"])
    sample = load(audit["data"], settings)
    offer = Offer(Shape.of(sample), settings)
    offered = cache(lambda id: {each.key: each.row for each in offer.checks(id)})
    then, chosen = {}, [m.name for m in sample.models if isinstance(m.threshold, str)]
    for id, *place, at, value in audit["values"]:
        key = Key(id, *place, At.read(at))
        if value is None or id.startswith(CHANGED_ON_PURPOSE):
            continue
        forms = [key._replace(statistic=name) for name in (*TEXTBOOK.get(id, ()), id)]
        forms = [*(each._replace(at=APPARENT) for each in forms if not at), *forms]
        if id != "count" or key.model not in chosen:
            then[next(each for each in forms if each in offered(each.statistic))] = value
    now = engine.compute(sample, settings, offer.plan(then), Progress()).values
    now = {key: len(now[key]) if np.ndim(now[key]) else now[key] for key in then}
    refused = {key for key in then if key.statistic.startswith("calibration_") and isnan(now[key])}
    assert not refused or certain_and_wrong(sample)
    kept = {key: then[key] for key in then.keys() - refused}
    assert {key: now[key] for key in kept} == pytest.approx(kept, 1e-13, 1e-15)


def certain_and_wrong(sample):
    columns = (
        m.score[:, None] if sample.binary else m.proba for m in sample.models if m.probabilities
    )
    return any((p == (sample.truth[:, None] != np.arange(p.shape[1]))).any() for p in columns)
