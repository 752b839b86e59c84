"""Where the rows came from and what the loader did to them."""

from msgspec import Struct

from parity.model.file_form import FileForm
from parity.model.message import Message


class Source(Struct, frozen=True, kw_only=True):
    name: str
    """The file's name without its folder, or the kind of frame."""
    sha256: str
    """Of the file's bytes; for a frame, of the used columns' values."""
    from_file: bool
    rows_read: int
    rows_excluded: int = 0
    rows_weightless: int = 0
    """Those of the excluded rows whose weight is 0."""
    rows_unmatched: int = 0
    """Those whose id the joined table lacks."""
    rows_unselected: int = 0
    """Those that --where leaves out."""
    rows_no_cases: int = 0
    """Those that are notes or totals. The other excluded rows lack a value."""
    incomplete_by_class: dict[str, int] = {}
    """The rows left out for a missing value, by their true label, if they have one."""
    form: FileForm | None = None
    repairs: tuple[Message, ...] = ()
    """The steps that dropped a row or changed a value by the loader's own judgement."""
    steps: tuple[Message, ...] = ()
    """Every guess and cleaning step, in order."""
    warnings: tuple[Message, ...] = ()
    """Notes for page 1."""

    @property
    def rows_incomplete(self) -> int:
        others = self.rows_weightless + self.rows_unmatched + self.rows_unselected
        return self.rows_excluded - others - self.rows_no_cases
