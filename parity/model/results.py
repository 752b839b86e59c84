"""A finished audit: everything that a report shows, and all that results.json holds."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from parity.model.check import Check, Verdict
from parity.model.claims import Claim
from parity.model.criteria import Criterion
from parity.model.design import LeftOut
from parity.model.doubt import Assumption
from parity.model.layout import Layout
from parity.model.message import Note
from parity.model.package import Package
from parity.model.previous import Previous
from parity.model.readings import Evidence, Remark
from parity.model.row_counts import RowCounts
from parity.model.settings import Settings
from parity.model.source import Source

FORMAT = 2


class Tally(Struct, frozen=True):
    checks: int
    match: int
    both_undefined: int
    mismatch: int
    unchecked: int
    largest_difference: float | None


class Tolerance(Struct, frozen=True):
    """Two values agree if they differ by at most absolute, or relative times the larger."""

    relative: float
    absolute: float
    applies_to: str


class ModelFacts(Struct, frozen=True):
    name: str
    labels_from: Literal["pred", "threshold", "proba", "matrix", "none"]
    roc_from: Literal["scores", "labels"] | None
    threshold_rule: Literal["given", "default", "youden", "closest-topleft"] | None


class GroupingFacts(Struct, frozen=True):
    column: str
    labels: tuple[str, ...]
    names: tuple[str, ...]


class Provenance(Struct, frozen=True):
    python: dict[str, str]
    r: dict[str, str]
    command: str
    packages: tuple[Package, ...] = ()
    """Of the R runtime."""


class Results(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    verdict: Verdict
    """Python against R, nothing else."""
    id: str
    created: str
    tally: Tally
    source: Source
    rows_analysed: int
    classes: tuple[str, ...]
    """Of two classes, the positive one is first. With several labels a row, those labels."""
    models: tuple[ModelFacts, ...]
    groupings: tuple[GroupingFacts, ...]
    layout: Layout
    settings: Settings
    cautions: tuple[Note, ...]
    assumed: tuple[Assumption, ...] = ()
    tolerances: dict[str, Tolerance]
    provenance: Provenance
    r_failures: tuple[Remark, ...]
    r_warnings: tuple[Remark, ...]
    r_printouts: tuple[Remark, ...]
    claims: tuple[Claim, ...]
    criteria_verdict: Verdict | None = None
    criteria: tuple[Criterion, ...] = ()
    watched: tuple[Criterion, ...] = ()
    """Limits of --watch. They are shown, and leave every verdict alone."""
    left_out: tuple[LeftOut, ...] = ()
    previous: Previous | None = None
    file_not_read: Note | None = None
    """Why R did not read the original file too. If it did, the checks of 'original' say so."""
    row_counts: RowCounts | None = None
    checks: tuple[Check, ...]

    @property
    def evidence(self) -> Counter[Evidence]:
        return Counter(check.evidence for check in self.checks if check.evidence)

    @property
    def claims_verdict(self) -> Verdict | None:
        if not self.claims:
            return None
        if {claim.status for claim in self.claims} - {"ignored"} != {"match"}:
            return "fail"
        return "incomplete" if any(c.basis == "python_alone" for c in self.claims) else "pass"

    @property
    def everything(self) -> Verdict:
        """For the exit status. A report never merges the three verdicts."""
        verdicts = {self.verdict, self.claims_verdict, self.criteria_verdict}
        return (
            "fail" if "fail" in verdicts else "incomplete" if "incomplete" in verdicts else "pass"
        )
