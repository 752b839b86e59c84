"""The Python interface."""

import os
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parity import outputs, pipeline
from parity.model.errors import suggestion
from parity.model.machine import Machine
from parity.model.progress import Announcer, Progress
from parity.model.readings import Key
from parity.model.results import Results, Verdict
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.reference.session import Session
from parity.report import checks_table
from parity.report.html import report_html

if TYPE_CHECKING:
    import pandas as pd


class Audit:
    """What `audit` and `compute` return. Do not make one yourself."""

    def __init__(self, sample: Sample, results: Results) -> None:
        self._sample, self._results = sample, results

    @property
    def verdict(self) -> Verdict:
        """'pass', 'fail' or 'incomplete': Python against R, and nothing else."""
        return self._results.verdict

    def value(
        self,
        statistic: str,
        *,
        model: str | None = None,
        class_: str | None = None,
        group: str | None = None,
        versus: str | None = None,
        at: str | None = None,
    ) -> float | None:
        """Python's value of one check; None if it is undefined.

        `model` and `class_` may be left out where only one fits.
        """
        named = [check for check in self._results.checks if check.statistic == statistic]
        if not named:
            known = {check.statistic for check in self._results.checks}
            raise KeyError(f"This audit has no {statistic!r}.{suggestion(statistic, known)}")
        found = [
            check
            for check in named
            if model in (None, check.model)
            and class_ in (None, check.class_)
            and (check.group, check.versus, check.at) == (group, versus, at)
        ]
        if len(found) != 1:
            places = [
                {name: part for name, part in zip(Key._fields, c.key, strict=True) if part}
                for c in (found or named)[:4]
            ]
            raise KeyError(f"{len(found)} checks fit. Name one, such as: {places}")
        if found[0].curve:
            raise KeyError(f"{statistic!r} is a curve, not one number.")
        return found[0].python

    def to_frame(self) -> "pd.DataFrame":
        """A row for each check, with the columns of checks.csv."""
        import pandas as pd

        frame = pd.DataFrame(list(checks_table.rows(self._results)), columns=checks_table.COLUMNS)
        return frame.astype({"python": float, "r": float, "difference": float, "points": "Int64"})

    def write(self, dir: str | os.PathLike[str], *, pdf: bool = True) -> list[Path]:
        """Writes the report into a folder, and returns the files.

        If the PDF cannot be made, the rest is written and OutputError is raised.
        """
        written, problem = outputs.write(self._results, Path(dir), Announcer(), pdf=pdf)
        if problem:
            raise problem
        return written

    def __repr__(self) -> str:
        counted = self._results.tally
        why = "".join(f"; {failure.text}" for failure in self._results.r_failures[:1])
        return (
            f"<Audit {self.verdict}: {counted.checks} checks, {counted.mismatch} mismatched, "
            f"{counted.unchecked} unchecked{why}>"
        )

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook's.
        return (
            f'<iframe title="parity report" sandbox srcdoc="{escape(report_html(self._results))}" '
            'style="width:100%;height:56em;border:0;background:#fff"></iframe>'
        )


def audit(
    data: Any = None,
    *,
    claims: Any = None,
    r: str | os.PathLike[str] | None = None,
    offline: bool = False,
    timeout: float | None = None,
    **options: Any,
) -> Audit:
    """Computes every statistic in Python and in R, and compares them.

    `data` is a DataFrame, a mapping of arrays or a path. The options are those of
    `parity report`, with underscores: truth="outcome", score=["a", "b"], partial_auc=(0.8, 1).
    Bad input raises InputError. Without R, the verdict is 'incomplete'.
    """
    settings, progress = Settings.from_options(options), Announcer()
    machine = Machine(r=os.fspath(r) if r else None, offline=offline, timeout=timeout)
    with Session(machine, progress) as session:
        return Audit(
            *pipeline.run(data, settings, session, progress, "parity.audit()", claims=claims)
        )


def compute(data: Any = None, *, claims: Any = None, **options: Any) -> Audit:
    """Takes the same as `audit`, but runs the Python engine alone. Every check is unchecked."""
    for name in Machine.__dataclass_fields__:
        options.pop(name, None)
    settings = Settings.from_options(options)
    return Audit(*pipeline.run(data, settings, None, Progress(), "parity.compute()", claims=claims))
