"""The user's claims, as the templates see them."""

from parity.report.entries import Lookup


class ClaimsView:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
