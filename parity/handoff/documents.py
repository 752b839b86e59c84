"""The bundle's templates. They make plain text, and an organisation's templates never apply."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from parity.handoff import r_text
from parity.report.html.templates import TEMPLATES


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "handoff"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        extensions=["jinja2.ext.do"],
    )
    environment.filters |= {
        "r": r_text.literal,
        "as_read": r_text.as_read,
        "rounded": r_text.rounded,
        "call": r_text.call,
    }
    return environment


def template(name: str) -> Template:
    return _environment().get_template(f"{name}.j2")


def render(name: str, **values: Any) -> bytes:
    """Nothing is escaped here: the user's text must pass through the filter `r` or `as_read`."""
    return template(name).render(values).encode()
