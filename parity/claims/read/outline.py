"""Which headings of a paste hold for the line that is being read."""

import re
from dataclasses import dataclass

from parity.claims.read.naming import Names, Subject
from parity.claims.read.nodes import Path
from parity.claims.read.qualifiers import is_of_groups, qualifier
from parity.claims.read.vocabulary import among_settings, has_word

MARKED = re.compile(r"[ \t]*(#+) +(.*)")
OF_SOME_ROWS = {"group", "class_", "averaging", "at", "cut", "unknown"}


def heading_levels(text: str) -> dict[str, int]:
    """Of Markdown's headings, by their text. knitr's marks come on line after line."""
    marked = [MARKED.fullmatch(line) for line in ("", *text.splitlines(), "")]
    return {
        line[2].strip(): len(line[1])
        for above, line, below in zip(marked, marked[1:], marked[2:], strict=False)
        if line and not any(each and each[1] == line[1] for each in (above, below))
    }


@dataclass(eq=False)
class Header:
    text: str
    level: int | None
    kinds: set[str]
    """The fields of `Subject` that it sets; or 'settings'; or 'unknown'."""
    aside: bool
    below: set[str] | None = None
    """The statistics under it. None before anything stands there."""


class Outline:
    """A Markdown heading holds until one of its level. A plain one holds until another of its
    kind, or until 'Overall'."""

    def __init__(self, names: Names, levels: dict[str, int]) -> None:
        self._names, self._levels = names, levels
        self._level: int | None = None
        self.open: list[Header] = []

    @property
    def path(self) -> Path:
        return tuple(each.text for each in self.open)

    def reach(self, line: str) -> None:
        self._level = level = self._levels.get(line.strip().lstrip("# "))
        if level is not None:
            self.open = [each for each in self.open if (each.level or 0) < level]
            self._close({"model", "split", "settings", *OF_SOME_ROWS})

    def enter(self, text: str) -> Header | None:
        """None for a title that says nothing of the numbers."""
        names = self._names
        said = qualifier(text, names)
        stated = said.stated if said else {"unknown": text}
        kinds = {"model" if kind == "alias" else kind for kind in stated}
        kinds |= {"settings"} if among_settings([text]) else set()
        kinds |= {"group"} if said and is_of_groups(text, names) else set()
        if has_word(text, "of_all_rows") and text != "Overall Statistics":  # a part of caret's
            self._close(OF_SOME_ROWS)
        self._close(kinds)
        # A split replaces another. What is set aside must not reach past the next title.
        self.open = [e for e in self.open if not (e.kinds == {"split"} and "split" in kinds)]
        if kinds or not names.is_known(text):
            self.open = [each for each in self.open if each.below is None or not each.aside]
        if not kinds:
            return None
        aside = "settings" in kinds or (kinds == {"split"} and stated["split"] != "test")
        self.open.append(Header(text, self._level, kinds, aside))
        return self.open[-1]

    def pass_claims(self, keys: list[Path]) -> None:
        """'Overall AUC' after a group's AUC is of all rows, and so is a mean after a fold."""
        subjects = [self._names.subject(key) or Subject() for key in keys]
        for subject, key in zip(subjects, keys, strict=True):
            again = any(subject.statistic in (each.below or ()) for each in self.open)
            if has_word(" ".join(key), "of_all_rows"):
                self._close({"group", "class_"} if again else {"class_"})
            elif subject.mean:
                self._close({"class_"} | ({"group"} if self._names.folds else set()))
        for each in self.open:
            each.below = {*(each.below or ()), *(subject.statistic for subject in subjects)}

    def _close(self, kinds: set[str]) -> None:
        """The first plain heading of such a kind that has had its numbers, and those within it."""
        for at, each in enumerate(self.open):
            if each.level is None and each.below is not None and each.kinds & kinds:
                del self.open[at:]
                break
