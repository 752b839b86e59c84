"""What earlier releases stored, brought to today's format. Nothing else knows how they differ.

A stored number is never changed. Where its method has changed since, the check is told what it was.
"""

import re
import sys
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from parity.catalogue import FAMILIES, STATISTICS
from parity.model.check import Check
from parity.model.message import Message, message
from parity.model.place import Key
from parity.model.results import FORMAT, Results
from parity.model.sample import Flags, Sample

RULES = ("youden", "closest-topleft")
NOT_REREAD = message("An earlier release made this audit.")
# What verification cannot ask of results and bundles of format 1, which today's release words,
# scopes or completes otherwise: fields of the results and of a check, files, and a setting.
EXCUSED = frozenset(
    {"cautions", "left_out", "models", "criteria", "claims", "previous", "row_counts", "source"}
    | {"tolerances", "r_warnings", "remarks", "evidence", "further checks"}
    | {"analysis.R", "tasks.csv", "softmax"}
)
EXCUSED_IN_WORDS = (
    "the notes in results.json, and which checks each criterion covers (the rules have changed)"
)
KEYS_SINCE = {"assume", "where", "watch"}


class Changed(NamedTuple):
    """Statistics of format 1 that today's release has no method for."""

    ids: str
    """A regular expression."""
    designed: bool = False
    """Whether they changed only under clusters or sampling weights."""
    undefined: Literal["then", "now"] | None = None
    """If they changed only by being undefined in one of the two releases: in which."""
    method: Message | None = None
    """How they were computed, where the catalogue's row would now say otherwise."""


AS_THEN = message("By the method of the release that made this audit, which has since changed.")
CHANGED = (
    Changed(r"(lr_positive|lr_negative|selection_rate_ratio|ppv|npv)_(lower|upper)", designed=True),
    Changed(r"grade_(fewer_)?p_(value|holm)", designed=True, method=AS_THEN),
    Changed("calibration_smooth"),
    # Rows with a probability of 0 or 1 were left out, even where that was a certain mistake.
    Changed(r"calibration_(intercept|slope).*", undefined="now"),
    # They followed caret, which has no value where a class is absent.
    Changed(r"(macro_|weighted_)?(ppv|npv).*", undefined="then"),
    Changed(r".*_(lower|upper)", undefined="then"),
)


def migrated(document: dict[str, Any]) -> dict[str, Any]:
    """A results.json of format 1, as it is parsed."""
    settings, checks = document["settings"], document["checks"]
    designed = bool(settings.get("cluster")) or (
        bool(settings.get("weight")) and settings.get("weight_type") != "frequency"
    )
    for check in checks:
        for change in _changes_of(check["statistic"], designed):
            if change.method and check["python"] is not None:
                check.setdefault("method", {"text": change.method.text})
    # A threshold that was chosen on the rows was then applied to them like a given one.
    chosen = {
        check["model"]: float(check["python"])
        for check in checks
        if (check["statistic"], check["group"], check["at"]) == ("threshold", None, None)
        and check["python"] is not None
    }
    for model in document["layout"]["models"]:
        if model["threshold"] in RULES and model["name"] in chosen:
            largest = sys.float_info.max  # JSON has no infinity
            model["threshold"] = max(-largest, min(chosen[model["name"]], largest))
    return document | {"format": FORMAT, "file_not_read": {"text": NOT_REREAD.text}}


def excused(document: dict[str, Any]) -> frozenset[str]:
    """Raises ValueError if the results only claim to be of format 1."""
    if KEYS_SINCE & document["settings"].keys():
        raise ValueError("it says that an earlier parity made it, and none did")
    # The first release hashed the id from other text.
    return EXCUSED if "design" in document["layout"] else EXCUSED | {"id"}


def counterparts(check: Check, of: Results) -> list[Key]:
    """Where today's release may have a number of format 1."""
    key = check.key
    rule = next(model.threshold_rule for model in of.models if model.name == check.model)
    if key == Key("threshold", check.model) and rule and rule in RULES:
        return [key._replace(statistic=f"{rule.replace('-', '_')}_threshold")]
    ids = key.statistic, _never_widened(check.family, check.statistic)
    return [key._replace(statistic=id) for id in ids if id]


def rows_kept(sample: Sample, of: Results) -> Flags:
    """Format 1 left a row out if any model lacked it, or it lacked a group that had no name."""
    kept = np.ones(sample.size, bool)
    for model in sample.models:
        kept &= True if model.present is None else model.present
    for by, then in zip(sample.partitions, of.layout.partitions, strict=True):
        kept &= np.isin(by.labels, then.labels)[by.codes]
    return kept


def may_differ(old: Check, new: Check | None, of: Results) -> bool:
    """Whether today's release lacks the method that made a number of format 1."""
    holds = {None: True, "then": old.python is None, "now": new is None or new.python is None}
    return any(holds[each.undefined] for each in _changes_of(old.statistic, of.settings.designed))


@cache
def _never_widened(family: str, statistic: str) -> str | None:
    """Format 1 had each interval as it is published. The catalogue keeps that under another id."""
    row = STATISTICS.get((family, statistic))
    if row is None or row.bound is None or row.resampled:
        return None
    alike = (each for each in FAMILIES[family].statistics if each.textbook)
    return next((each.id for each in alike if (each.stem, each.part) == (row.stem, row.part)), None)


def _changes_of(statistic: str, designed: bool) -> list[Changed]:
    return [c for c in CHANGED if (designed or not c.designed) and re.fullmatch(c.ids, statistic)]
