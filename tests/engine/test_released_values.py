"""Every number that commit 535531f gave on a wide spread of audits is still given."""

import gzip
import json
from math import isnan, nan

import pytest
from support import RELEASED

import parity

AUDITS = json.loads(gzip.decompress((RELEASED / "values.json.gz").read_bytes()))
BOUNDS = "ppv_lower", "ppv_upper", "npv_lower", "npv_upper"


@pytest.mark.parametrize("audit", AUDITS, ids=lambda audit: audit["name"])
def test_no_released_value_has_moved(audit):
    checks = parity.compute(audit["data"], **audit["options"])._results.checks
    now = {check.key.cells: nan if check.python is None else check.python for check in checks}
    then = {tuple(key): nan if value is None else value for *key, value in audit["values"]}
    # At a stated prevalence, these had no interval where a rate was 0 or 1.
    if "prevalence" in audit["options"]:
        then = {
            key: value for key, value in then.items() if not (key[0] in BOUNDS and isnan(value))
        }
    assert {key: now[key] for key in then} == pytest.approx(then, 1e-13, 1e-15, nan_ok=True)
