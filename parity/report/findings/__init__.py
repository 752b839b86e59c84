"""The findings, a module for each question. Every module here that has a FINDING is found."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from parity.report.content.entries import Lookup
from parity.report.content.measured import Measured
from parity.report.document import Block, FigureBlock, Section, TableBlock


def _nothing(*_: Any) -> tuple[()]:
    return ()


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Each part is asked of every audit, and gives nothing where its checks do not exist."""

    order: int
    """Of the sections: 10 is discrimination, and 90 the change since the earlier audit."""
    section: Callable[[Lookup], Section]
    """It is left out if it holds only paragraphs."""
    rank: int = 0
    """Page 1 has room for one row of figures and six sentences. The lowest rank goes first."""
    lead: Callable[[Lookup], Iterable[FigureBlock | TableBlock | None]] = _nothing
    headlines: Callable[[Lookup, str], Iterable[Measured | None]] = _nothing
    """Further rows of a model in the table on page 1."""
    facts: Callable[[Lookup], Iterable[tuple[str, str]]] = _nothing
    """Names and values for the line of facts on page 1."""
    notices: Callable[[Lookup], Iterable[Block]] = _nothing
    """What page 1 must say straight after the verdicts."""
    conclusion: Callable[[Lookup], Iterable[str]] = _nothing
    """One or two sentences, the weightier first. Their numbers come from `quotable`."""
    methods: Callable[[Lookup], Iterable[str]] = _nothing
    sources: Callable[[Lookup], Iterable[str]] = _nothing
    """Such as 'Holm (1979), Scand J Stat 6:65'. They are not translated."""


@cache
def findings() -> dict[str, Finding]:
    """By the name of the module, which is the id of the section."""
    modules = {
        m.name: import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    }
    found = {name: each.FINDING for name, each in modules.items() if hasattr(each, "FINDING")}
    return dict(sorted(found.items(), key=lambda item: item[1].order))
