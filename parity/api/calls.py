"""`audit` and `compute`: from keywords to a job."""

import os
from collections.abc import Callable
from dataclasses import replace
from inspect import cleandoc
from typing import Any

from parity import runner
from parity.api.audit import Audit
from parity.api.keywords import keywords, manual, signature
from parity.api.wording import in_pythons_words, reworded
from parity.load.arrays import gather
from parity.model.errors import InputError, suggestion
from parity.model.job import Job
from parity.model.machine import Machine
from parity.model.progress import Announcer
from parity.store import audit_file

__all__ = ["Audit", "audit", "compute"]

# What scikit-learn and its like call them.
USUAL_NAMES = {
    **dict.fromkeys(("y", "y_true", "y_test", "target", "label"), "truth"),
    **dict.fromkeys(("y_pred", "prediction", "predictions"), "pred"),
    **dict.fromkeys(("y_prob", "y_proba"), "proba"),
    **dict.fromkeys(("groups", "group", "subgroup"), "by"),
    "y_score": "score",
    "labels": "classes",
    "pos_label": "positive",
    "sample_weight": "weight",
    "random_state": "seed",
    "cutoff": "threshold",
}


def _with_keywords(function: Callable[..., Audit]) -> Callable[..., Audit]:
    """For help() and a notebook's completion. Type checkers read typed_calls.pyi."""
    function.__signature__ = signature()  # type: ignore[attr-defined]
    function.__doc__ = f"{cleandoc(function.__doc__ or '')}\n{reworded(manual())}"
    return function


@_with_keywords
def audit(data: Any = None, *more: Any, **options: Any) -> Audit:
    """Computes every statistic in Python and in R, and compares them.

        parity.audit(truth=y, score=p)
        parity.audit(truth=y, proba=model.predict_proba(X), classes=model.classes_)
        parity.audit(frame, truth="outcome", score=["new", "old"], by="site")

    `data` is a DataFrame, a mapping of arrays, or the path of a data file or an audit.toml. A
    keyword for a column takes its name in `data`, or its values; a mapping gives several models.
    Bad input raises InputError. Without R, the verdict is 'incomplete'.
    """
    return _run(data, more, options, with_r=True)


@_with_keywords
def compute(data: Any = None, *more: Any, **options: Any) -> Audit:
    """Takes the same as `audit`, but runs the Python engine alone. Every check is unchecked."""
    return _run(data, more, options, with_r=False)


def _run(data: Any, more: object, options: dict[str, Any], *, with_r: bool) -> Audit:
    if more:
        raise TypeError("Only the data go by position. Name each array, as in truth=y, score=p.")
    _refuse_unknown(options, of_audit_file=audit_file.is_audit_file(data))
    given = {name: value for name, value in options.items() if value is not None}
    r, offline, timeout = (given.pop(name, None) for name in ("r", "offline", "timeout"))
    command = "parity.audit()" if with_r else "parity.compute()"
    with in_pythons_words():
        path = os.fspath(r) if r else None
        machine = Machine(r=path, offline=bool(offline), timeout=timeout) if with_r else None
        job = _job(data, given)
        run, branding = runner.run_job(job, machine, Announcer(), command)
    return Audit(run, job.delivery, branding, bool(offline))


def _refuse_unknown(options: dict[str, Any], *, of_audit_file: bool) -> None:
    known = [*keywords(), *(audit_file.KEYS if of_audit_file else ())]
    for name in (name for name in options if name not in known):
        if name == "out":
            raise InputError("There is no keyword 'out'. Call .write(folder) on the result.")
        near = suggestion(USUAL_NAMES[name], [USUAL_NAMES[name]]) if name in USUAL_NAMES else ""
        raise InputError(f"There is no keyword {name!r}.{near or suggestion(name, known)}")


def _job(data: Any, options: dict[str, Any]) -> Job:
    """A file stays a setting, so that it is saved in audit.toml and travels in the bundle."""
    held = {}
    claims, previous = options.get("claims"), options.get("previous")
    is_file = isinstance(claims, str | os.PathLike) and os.path.isfile(claims)  # noqa: PTH113
    if claims is not None and not is_file:
        held["claims"] = claims
    if isinstance(previous, Audit):
        held["previous"] = previous._results
    if not isinstance(options.get("join"), str | os.PathLike | None):
        held["join"] = options["join"]
    if data is None and not isinstance(options.get("matrix"), str | os.PathLike | None):
        data = options.pop("matrix")
    if "names" in options:
        options["name"] = options.pop("names")
    classes = options.pop("classes", None)
    data, options = gather(data, options, classes)
    return replace(runner.job_for(data, options | dict.fromkeys(held)), **held)
