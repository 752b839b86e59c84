"""What an audit gives back to a Python caller."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from parity import outputs
from parity.api import lookup, notebook
from parity.api.figure import Figure
from parity.api.keywords import Label
from parity.api.wording import in_pythons_words
from parity.compare.worse import worse
from parity.model.check import Verdict
from parity.model.delivery import Delivery
from parity.model.progress import Announcer
from parity.model.run import Run
from parity.report.branding.files import Branding
from parity.report.export import figures
from parity.report.html.document import report_html

if TYPE_CHECKING:
    import pandas as pd


class Audit:
    """What `audit` and `compute` return. Do not make one yourself."""

    def __init__(self, run: Run, delivery: Delivery, branding: Branding, offline: bool) -> None:
        self._run, self._sample, self._results = run, run.sample, run.results
        self._delivery, self._branding, self._offline = delivery, branding, offline

    @property
    def verdict(self) -> Verdict:
        """'pass', 'fail' or 'incomplete': Python against R, and nothing else."""
        return self._results.verdict

    @property
    def claims_verdict(self) -> Verdict | None:
        """Whether your own numbers hold; None if you gave none."""
        return self._results.claims_verdict

    @property
    def criteria_verdict(self) -> Verdict | None:
        """Whether the acceptance criteria are met; None if there are none.

        'incomplete' means that they hold in Python, but that R did not check the values.
        """
        return self._results.criteria_verdict

    @property
    def warnings(self) -> list[str]:
        """The report's notes. None can change a number or a verdict: what could is a doubt."""
        return [str(caution) for caution in self._results.cautions]

    @property
    def worse(self) -> list[str]:
        """What is significantly worse than in another model or the earlier audit, in sentences."""
        return [str(each.sentence) for each in worse(self._results)]

    def value(
        self,
        statistic: str,
        *,
        model: str | None = None,
        class_: Label | None = None,
        group: Label | None = None,
        versus: Label | None = None,
        at: str | None = None,
    ) -> float | None:
        """Python's value of one check; None if it is undefined.

        `class_` is a label as the data hold it. It, `model` and `versus` may be left out where
        only one fits. A difference is `model`, or `group`, minus `versus`.
        """
        place = {"model": model, "class_": class_, "group": group, "versus": versus, "at": at}
        return lookup.one_check(self._results, statistic, **place).python

    def summary(self) -> "pd.DataFrame":
        """A row for each measure, with its estimate, interval (lower, upper), counts and status.

        The index is the statistic. Columns such as model, class and group tell its rows apart.
        """
        from parity.api import tables

        return tables.measures(self._results)

    def matrix(self, model: str | None = None, *, class_: Label | None = None) -> "pd.DataFrame":
        """The confusion matrix, with the truth in rows. Of two classes, the positive is first.

        Where a row can have several labels, `class_` names the label.
        """
        from parity.api import tables

        return tables.matrix(
            self._run,
            lookup.only_model(self._results, model),
            lookup.class_named(self._results, class_),
        )

    def curve(
        self,
        name: str = "roc",
        *,
        model: str | None = None,
        class_: Label | None = None,
        at: str | None = None,
    ) -> "pd.DataFrame":
        """Every point of "roc", "pr", "calibration", "net_benefit", "gains" or another curve.

        It holds all models and classes unless one is named. With a stated prevalence P,
        at="prevalence=P" gives the calibration and net benefit there.
        """
        from parity.api import tables

        return tables.curve(self._run, name, model, class_, at)

    def figure(self, name: str = "roc", *, model: str | None = None) -> Figure:
        """A figure of the report, such as "roc", "pr", "calibration", "net_benefit" or "matrix"."""
        name = lookup.one_of("figure", name, figures.names(self._results))
        svg = figures.figure_svg(self._results, name, lookup.model_named(self._results, model))
        return Figure(name, svg, self._offline)

    def confusions(self, model: str | None = None) -> "pd.DataFrame":
        """The pairs of truth and wrong prediction, the commonest first.

        `share` is that of the true class's rows. It holds all models unless one is named.
        """
        from parity.api import mistakes

        return mistakes.confusions(self._run, lookup.model_named(self._results, model))

    def errors(self, model: str | None = None) -> "pd.DataFrame":
        """The misclassified rows, the most confident first, with the columns of carry= and by=.

        The index is each row's position in the data, for `.iloc`; of a file, its row number.
        """
        from parity.api import mistakes

        return mistakes.errors(self._run, lookup.model_named(self._results, model))

    def to_frame(
        self, table: Literal["checks", "claims", "criteria", "watched"] = "checks"
    ) -> "pd.DataFrame":
        """A row for each check (as in checks.csv), claim, or value of a criterion or watch."""
        from parity.api import tables

        return tables.table(self._results, table)

    def write(
        self,
        dir: str | os.PathLike[str],
        *,
        pdf: bool | None = None,
        junit: bool | None = None,
        handoff: bool | None = None,
        handoff_data: Literal["analysed", "none", "original"] | None = None,
        attach_data: bool | None = None,
        export: bool | None = None,
        docx: bool | None = None,
    ) -> list[Path]:
        """Writes the report into a folder, and returns the files.

        The keywords are the options of `parity report`: by default there is a PDF and no bundle,
        unless an audit file said otherwise. If one output cannot be made, the rest are written and
        OutputError is raised.
        """
        with in_pythons_words():
            delivery = self._delivery.overridden(
                pdf=pdf,
                junit=junit,
                handoff=handoff,
                handoff_data=handoff_data,
                attach_data=attach_data,
                export=export,
                docx=docx,
            )
            outputs.check_possible(
                Path(dir),
                delivery,
                has_input_file=bool(self._run.input_file),
                joined=bool(self._results.settings.on),
            )
            previous = self._results.settings.previous
            outputs.check_spares_earlier(Path(dir), previous and self._run.cwd / previous)
            writer = outputs.Writer(Path(dir), delivery, Announcer(), self._branding, self._offline)
            written, problem = writer.write_run(self._run)
            if problem:
                raise problem
        return written

    def __repr__(self) -> str:
        counted = self._results.tally
        why = "".join(f"; {failure.text}" for failure in self._results.r_failures[:1])
        further = {"claims": self.claims_verdict, "criteria": self.criteria_verdict}
        why += "".join(f"; {name} {verdict}" for name, verdict in further.items() if verdict)
        return (
            f"<Audit {self.verdict}: {counted.checks} checks, {counted.mismatch} mismatched, "
            f"{counted.unchecked} unchecked{why}>"
        )

    def _repr_html_(self) -> str:
        return notebook.display(self._results, report_html(self._results, branding=self._branding))
