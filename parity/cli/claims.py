"""The terminal's lines on claims."""

from parity.report.page import Page


def print_claims(page: Page) -> None:
    """Prints nothing when there are no claims."""
